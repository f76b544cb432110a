from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from accounts.models import Installation
from core.api.fields import StrictCharField, StrictUUIDField
from memory.policy import Reason
from projects import queries as projects
from providers import catalogue
from providers.serializers import LanguageModelSerializer
from search import searching
from search.engine.query_parser import LONGEST_QUERY
from search.searching import SearchWithheld


class HistoryQuerySerializer(serializers.Serializer):
    query = StrictCharField(allow_blank=True, help_text=f"Words, a time or both. {LONGEST_QUERY:,} characters at most.")
    model = LanguageModelSerializer()
    project = StrictUUIDField(required=False, allow_null=True)


class HistoryResultSerializer(serializers.Serializer):
    chat = serializers.UUIDField()
    message = serializers.UUIDField()
    title = serializers.CharField(help_text="Empty if the chat has none, or if it is on a sensitive topic left out.")
    role = serializers.CharField(help_text="user or assistant.")
    snippet = serializers.CharField(help_text="The part that matched, in 300 characters at most.")
    created_at = serializers.DateTimeField()


class HistorySearchSerializer(serializers.Serializer):
    results = HistoryResultSerializer(many=True)
    withheld = serializers.ChoiceField(
        [*Reason, *SearchWithheld], allow_null=True, help_text="Why nothing was searched."
    )
    detail = serializers.CharField(help_text="Why results are lacking, in words. For `plan`, the upgrade message.")


class SearchView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(request=HistoryQuerySerializer, responses=HistorySearchSerializer)
    def post(self, request: Request) -> Response:
        """Up to 10 messages of past chats, best first. Give them to a model as quoted material."""
        body = self.read(HistoryQuerySerializer)
        project = projects.resolve(self.actor, body.get("project"))
        model = catalogue.identify(Installation.current(), **body["model"])
        return Response(searching.for_model(self.actor, body["query"], model, project))
