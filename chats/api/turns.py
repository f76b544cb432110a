"""The API view that takes a turn and returns the notes for a model."""

import logging
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, BaseAPIView, open_to
from accounts.models import Installation
from chats import queries, turns
from chats.api.serializers import (
    MessageForModelSerializer,
    TurnSerializer,
)
from providers import catalogue

log = logging.getLogger(__name__)


class TurnView(BaseAPIView):
    @open_to(CHAT)
    @extend_schema(request=MessageForModelSerializer, responses=TurnSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Record the person's message, obey "Remember that" or "Forget" in it, and get the text for the prompt."""
        body = self.read(MessageForModelSerializer)
        model = catalogue.identify(Installation.current(), **body["model"])
        return Response(turns.take(self.actor, queries.get(self.actor, id), body["message"], model))
