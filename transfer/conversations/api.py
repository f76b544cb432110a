"""The API views that import conversations."""

import io
from collections.abc import Mapping
from typing import IO, Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import READ, BaseAPIView, open_to
from core.api.fields import StrictIntegerField
from transfer import importing
from transfer.api.imports import ImportedSerializer, ImportPreviewSerializer
from transfer.conversations import queries, suggestions, upload


class ProgressSerializer(serializers.Serializer):
    working = serializers.BooleanField()
    total = serializers.IntegerField(help_text="Conversations in the upload.")
    read = serializers.IntegerField()
    kept = serializers.IntegerField(help_text="Stored or added to, for past-chat search.")
    known = serializers.IntegerField(help_text="Imported before.")
    offered = serializers.IntegerField(help_text="Notes that wait for review.")


class TickedSerializer(serializers.Serializer):
    lines = serializers.ListField(child=StrictIntegerField())


class RawBodyParser(BaseParser):
    """Leaves the body for the view to read as it arrives."""

    media_type = "*/*"

    def parse(self, stream: IO, media_type: str | None = None, parser_context: Mapping | None = None) -> Any:
        return {}


class UploadView(BaseAPIView):
    parser_classes = [RawBodyParser]

    @extend_schema(request={"application/octet-stream": OpenApiTypes.BINARY}, responses={202: ProgressSerializer})
    def post(self, request: Request) -> Response:
        """Import a data export of ChatGPT or Claude in the background. The body is the zip or conversations.json."""
        upload.receive(self.actor, request.stream or io.BytesIO())
        return Response(queries.progress(self.actor), 202)


class ImportProgressView(BaseAPIView):
    @open_to(READ)
    @extend_schema(responses=ProgressSerializer)
    def get(self, request: Request) -> Response:
        """How far the latest import of conversations is."""
        return Response(queries.progress(self.actor))

    @extend_schema(responses={200: ProgressSerializer})
    def delete(self, request: Request) -> Response:
        """Stop the import, and drop the notes that it offers. Chats that it has stored stay."""
        suggestions.discard(self.actor)
        return Response(queries.progress(self.actor))


class SuggestionListView(BaseAPIView):
    @extend_schema(responses=ImportPreviewSerializer)
    def get(self, request: Request) -> Response:
        """The notes that wait for review."""
        return Response(importing.preview(self.actor, suggestions.entries(self.actor)))

    @extend_schema(request=TickedSerializer, responses=ImportedSerializer)
    def post(self, request: Request) -> Response:
        """Import the offered notes on these lines, all or none, and drop the others."""
        return Response(suggestions.accept(self.actor, set(self.read(TickedSerializer)["lines"])))
