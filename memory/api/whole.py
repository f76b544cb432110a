"""The calls about a person's memory as a whole: settings, import, export and erasure."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.door import CHAT, READ, Door, open_to
from accounts.api.fields import Choice, Flag, Id, Text, Whole
from accounts.api.formats import JSONParser
from accounts.downloads import download
from accounts.errors import Refusal
from memory import erasing, exporting, files, importing, preferences
from memory.models import MAX_ROOM, OutsideModels
from memory.text.layouts import Entry
from projects.api import ConfirmSerializer


class SettingsChangeSerializer(serializers.Serializer):
    use_memory = Flag(required=False)
    include_sensitive = Flag(required=False)
    retention_days = Choice(erasing.RETENTION_DAYS, required=False, allow_null=True)
    outside_models = Choice(OutsideModels.values, required=False)
    room_tokens = Whole(min_value=0, max_value=MAX_ROOM, required=False)
    search_past_chats = Flag(required=False)
    time_zone = Text(required=False)


class SettingsSerializer(SettingsChangeSerializer):
    retention_choices = serializers.ListField(child=serializers.IntegerField(allow_null=True))
    note_limit = serializers.IntegerField()
    memory_enabled = serializers.BooleanField(help_text="The owner's switch.")
    allow_outside_models = serializers.BooleanField(help_text="The owner's switch.")


class PlaceSerializer(serializers.Serializer):
    project = Id(required=False, allow_null=True)


class ImportSerializer(PlaceSerializer):
    text = Text(required=False, trim_whitespace=False, help_text=f"{files.MAX_PASTED_LINES} notes at most, one a line.")
    file = serializers.FileField(required=False, help_text="Plain text, Markdown or an export, in a multipart body.")


class ChosenImportSerializer(ImportSerializer):
    lines = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="Only these, as the preview numbers them."
    )


class PreviewLineSerializer(serializers.Serializer):
    line = serializers.IntegerField()
    text = serializers.CharField()
    fate = serializers.ChoiceField(list(importing.Fate))
    code = serializers.CharField(allow_null=True, help_text="Why it would be refused.")
    detail = serializers.CharField()
    split = serializers.BooleanField(help_text="One of several notes that a long entry was cut into.")
    ticked = serializers.BooleanField(help_text="Whether it is likely to be wanted.")
    project = serializers.CharField(allow_null=True, help_text="The name that the file gives.")
    created_at = serializers.DateTimeField(allow_null=True)


class ImportPreviewSerializer(serializers.Serializer):
    lines = PreviewLineSerializer(many=True)
    free = serializers.IntegerField(help_text="How many notes the limit leaves room for.")


class ImportedSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    skipped = serializers.IntegerField()


class EraseSerializer(PlaceSerializer, ConfirmSerializer):
    scope = Choice(list(erasing.Extent))


class Settings(Door):
    @open_to(CHAT, READ)
    @extend_schema(responses=SettingsSerializer)
    def get(self, request: Request) -> Response:
        """The person's settings, and what the owner and their plan allow."""
        return Response(preferences.read(self.actor))

    @extend_schema(request=SettingsChangeSerializer, responses=SettingsSerializer)
    def patch(self, request: Request) -> Response:
        """Change settings. A shorter retention deletes the notes that are past it."""
        preferences.update(self.actor, **self.read(SettingsChangeSerializer))
        return Response(preferences.read(self.actor))


class Import(Door):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(request=ChosenImportSerializer, responses=ImportedSerializer)
    def post(self, request: Request) -> Response:
        """Add notes from pasted lines or a file. If any line fails, nothing is stored and `lines` names each."""
        body = self.read(ChosenImportSerializer)
        entries = importing.chosen(_entries(body), set(body["lines"]) if "lines" in body else None)
        return Response(importing.import_notes(self.actor, entries, body.get("project")))


class PreviewImport(Door):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(request=ImportSerializer, responses=ImportPreviewSerializer)
    def post(self, request: Request) -> Response:
        """What `import/` would add, skip or refuse. Nothing is stored."""
        body = self.read(ImportSerializer)
        return Response(importing.preview(self.actor, _entries(body), body.get("project")))


class ExportText(Door):
    @open_to(READ)
    @extend_schema(parameters=[PlaceSerializer], responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """The account's notes, or one project's, one a line."""
        project = PlaceSerializer().run_validation(request.query_params).get("project")
        return download("memory", "txt", exporting.as_text(self.actor, project))


class ExportMarkdown(Door):
    @open_to(READ)
    @extend_schema(responses={(200, "text/markdown"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """All notes, under a heading for the account and for each project."""
        return download("memory", "md", exporting.as_markdown(self.actor))


class ExportJSON(Door):
    @open_to(READ)
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> HttpResponse:
        """All notes, with their projects, kinds, pins and dates."""
        return download("memory", "json", exporting.as_json(self.actor))


class Erase(Door):
    @extend_schema(
        request=EraseSerializer, responses=inline_serializer("Erased", {"erased": serializers.IntegerField()})
    )
    def post(self, request: Request) -> Response:
        """Erase the account's notes, one project's, or all memory. This cannot be undone."""
        return Response({"erased": erasing.erase(self.actor, **self.read(EraseSerializer))})


def _entries(body: dict[str, Any]) -> list[Entry]:
    if ("text" in body) == ("file" in body):
        raise Refusal("invalid", "Give either `text` or `file`.")
    upload = body.get("file")
    return files.read_file(upload.name, upload.read()) if upload else files.read_pasted(body["text"])
