"""The API views for memory as files."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import READ, BaseAPIView, open_to
from core.api.fields import StrictCharField
from core.api.parsers import JSONParser
from core.downloads import download
from core.exceptions import Refusal
from transfer.formats.common.zips import write_zip
from transfer.formats.markdown_tree import read_edited, read_tree_upload
from transfer.tree import browsing, editing
from transfer.tree.planning import EditAction, EditStep


class MemoryFileSerializer(serializers.Serializer):
    path = serializers.CharField()
    text = serializers.CharField()


class EditedFilesSerializer(serializers.Serializer):
    text = StrictCharField(required=False, trim_whitespace=False, help_text="One file's text, with its last line.")
    file = serializers.FileField(required=False, help_text="One file or a zip, in a multipart body.")


class PreviewedFilesSerializer(EditedFilesSerializer):
    previewed = StrictCharField(
        required=False, help_text="From the preview. If that no longer holds, the code is `outdated`."
    )


class StepSerializer(serializers.Serializer):
    action = serializers.ChoiceField(list(EditAction))
    path = serializers.CharField()
    line = serializers.IntegerField(allow_null=True)
    text = serializers.CharField()
    replaces = serializers.ListField(child=serializers.CharField())
    code = serializers.CharField(allow_null=True, help_text="Why it would be refused.")
    detail = serializers.CharField()


class FileListView(BaseAPIView):
    @open_to(READ)
    @extend_schema(responses=inline_serializer("MemoryFiles", {"results": MemoryFileSerializer(many=True)}))
    def get(self, request: Request) -> Response:
        """The notes as a tree of Markdown files."""
        files = browsing.tree_of(self.actor)
        return Response({"results": [{"path": path, "text": text} for path, text in files.items()]})


class ZipView(BaseAPIView):
    @open_to(READ)
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> HttpResponse:
        """The tree as a zip."""
        return download("memory", "zip", write_zip(browsing.tree_of(self.actor)))


class EditPreviewView(BaseAPIView):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(
        request=EditedFilesSerializer,
        responses=inline_serializer("Plan", {"steps": StepSerializer(many=True), "previewed": serializers.CharField()}),
    )
    def post(self, request: Request) -> Response:
        """What an edited file or zip would add, change and remove. Nothing is stored."""
        plan = editing.preview(self.actor, _files(self.read(EditedFilesSerializer)))
        return Response({"steps": [_describe(step) for step in plan.steps], "previewed": plan.digest})


class EditApplyView(BaseAPIView):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(
        request=PreviewedFilesSerializer,
        responses=inline_serializer(
            "Applied", {name: serializers.IntegerField() for name in ("added", "changed", "removed")}
        ),
    )
    def post(self, request: Request) -> Response:
        """Apply an edited file or zip. If any line fails, nothing is changed and `lines` names each."""
        body = self.read(PreviewedFilesSerializer)
        return Response(editing.apply(self.actor, _files(body), body.get("previewed")))


def _files(body: dict[str, Any]) -> dict[str, str]:
    if ("text" in body) == ("file" in body):
        raise Refusal("invalid", "Give either `text` or `file`.")
    upload = body.get("file")
    return read_tree_upload(upload.name, upload.read()) if upload else read_edited("notes.md", body["text"])


def _describe(step: EditStep) -> dict[str, Any]:
    shown = {name: getattr(step, name) for name in ("action", "path", "line", "text", "replaces", "detail")}
    return shown | (step.refusal.as_dict() if step.refusal else {"code": None})
