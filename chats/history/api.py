from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.door import CHAT, READ, Door, open_to
from accounts.api.fields import Id, Text
from accounts.models import Installation
from chats.api.notes_for_models import ModelSerializer
from chats.connections import catalogue
from chats.history import searching
from chats.history.searching import Lacking
from chats.history.text.question import LONGEST_QUERY
from memory.policy import Reason
from projects import queries as projects


class HistoryQuerySerializer(serializers.Serializer):
    query = Text(allow_blank=True, help_text=f"Words, a time or both. {LONGEST_QUERY:,} characters at most.")
    model = ModelSerializer()
    project = Id(required=False, allow_null=True)


class HistoryResultSerializer(serializers.Serializer):
    chat = serializers.UUIDField()
    message = serializers.UUIDField()
    title = serializers.CharField(help_text="Empty if the chat has none, or if it is on a sensitive topic left out.")
    role = serializers.CharField(help_text="user or assistant.")
    snippet = serializers.CharField(help_text="The part that matched, in 300 characters at most.")
    created_at = serializers.DateTimeField()


class HistorySearchSerializer(serializers.Serializer):
    results = HistoryResultSerializer(many=True)
    withheld = serializers.ChoiceField([*Reason, *Lacking], allow_null=True, help_text="Why nothing was searched.")
    detail = serializers.CharField(help_text="Why results are lacking, in words. For `plan`, the upgrade message.")


class Search(Door):
    @open_to(CHAT, READ)
    @extend_schema(request=HistoryQuerySerializer, responses=HistorySearchSerializer)
    def post(self, request: Request) -> Response:
        """Up to 10 messages of past chats, best first. Give them to a model as quoted material."""
        body = self.read(HistoryQuerySerializer)
        project = projects.resolve(self.actor, body.get("project"))
        model = catalogue.identify(Installation.current(), **body["model"])
        return Response(searching.for_model(self.actor, body["query"], model, project))
