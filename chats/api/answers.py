from uuid import UUID

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api.base import CHAT, BaseAPIView, open_to
from chats.answering import preparing, streaming
from chats.api.chats import MAX_MESSAGES
from chats.models import MAX_MESSAGE
from core.api.fields import StrictBooleanField, StrictCharField, StrictChoiceField
from core.request_state import UNBUFFERED, DeferredResponse


class SaidSerializer(serializers.Serializer):
    role = StrictChoiceField(preparing.ROLES)
    content = StrictCharField(max_length=MAX_MESSAGE, trim_whitespace=False)


class QuestionSerializer(serializers.Serializer):
    earlier = serializers.ListField(
        child=SaidSerializer(),
        max_length=MAX_MESSAGES,
        required=False,
        help_text="The transcript so far. An app with a token sends it, since its text is not kept.",
    )
    message = StrictCharField(
        max_length=MAX_MESSAGE,
        required=False,
        trim_whitespace=False,
        help_text="Leave it out to answer the last one again.",
    )
    model = StrictCharField(
        required=False, allow_null=True, help_text="A name from `models/`. With none, only the turn is taken."
    )
    ask_first = StrictBooleanField(
        required=False,
        help_text="Refuse with `earlier_answers`, and take no turn, if answers would be kept from this model.",
    )


class AnswerView(BaseAPIView):
    @open_to(CHAT)
    @extend_schema(request=QuestionSerializer, responses={(200, "text/event-stream"): OpenApiTypes.STR})
    def post(self, request: Request, id: UUID) -> HttpResponse:
        """Take a turn, and stream a connected model's answer: `turn`, `activity`, `text`, `error` and `done`."""
        question = preparing.prepare(self.actor, id, **self.read(QuestionSerializer))

        async def stream() -> HttpResponseBase:
            return StreamingHttpResponse(streaming.events(question), "text/event-stream", headers=UNBUFFERED)

        return DeferredResponse(stream)
