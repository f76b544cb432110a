from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import BaseAPIView
from core.api.fields import StrictCharField
from core.api.parsers import JSONParser
from core.exceptions import Refusal
from memory.api.serializers import PlaceSerializer
from transfer import importing
from transfer.formats import detection
from transfer.formats.common.entries import ImportEntry


class ImportSerializer(PlaceSerializer):
    text = StrictCharField(
        required=False, trim_whitespace=False, help_text=f"{detection.MAX_PASTED_LINES} notes at most, one a line."
    )
    file = serializers.FileField(required=False, help_text="Plain text, Markdown or an export, in a multipart body.")


class ChosenImportSerializer(ImportSerializer):
    lines = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="Only these, as the preview numbers them."
    )


class PreviewLineSerializer(serializers.Serializer):
    line = serializers.IntegerField()
    text = serializers.CharField()
    fate = serializers.ChoiceField(list(importing.LineOutcome))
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


class ImportView(BaseAPIView):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(request=ChosenImportSerializer, responses=ImportedSerializer)
    def post(self, request: Request) -> Response:
        """Add notes from pasted lines or a file. If any line fails, nothing is stored and `lines` names each."""
        body = self.read(ChosenImportSerializer)
        entries = importing.chosen(_entries(body), set(body["lines"]) if "lines" in body else None)
        return Response(importing.import_notes(self.actor, entries, body.get("project")))


class ImportPreviewView(BaseAPIView):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(request=ImportSerializer, responses=ImportPreviewSerializer)
    def post(self, request: Request) -> Response:
        """What `import/` would add, skip or refuse. Nothing is stored."""
        body = self.read(ImportSerializer)
        return Response(importing.preview(self.actor, _entries(body), body.get("project")))


def _entries(body: dict[str, Any]) -> list[ImportEntry]:
    if ("text" in body) == ("file" in body):
        raise Refusal("invalid", "Give either `text` or `file`.")
    upload = body.get("file")
    return detection.read_file(upload.name, upload.read()) if upload else detection.read_pasted(body["text"])
