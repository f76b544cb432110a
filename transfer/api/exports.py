from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from accounts.api.base import READ, BaseAPIView, open_to
from core.downloads import download
from memory.api.serializers import PlaceSerializer
from transfer import exporting


class TextExportView(BaseAPIView):
    @open_to(READ)
    @extend_schema(parameters=[PlaceSerializer], responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """The account's notes, or one project's, one a line."""
        project = PlaceSerializer().run_validation(request.query_params).get("project")
        return download("memory", "txt", exporting.as_text(self.actor, project))


class MarkdownExportView(BaseAPIView):
    @open_to(READ)
    @extend_schema(responses={(200, "text/markdown"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """All notes, under a heading for the account and for each project."""
        return download("memory", "md", exporting.as_markdown(self.actor))


class JSONExportView(BaseAPIView):
    @open_to(READ)
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> HttpResponse:
        """All notes, with their projects, kinds, pins and dates."""
        return download("memory", "json", exporting.as_json(self.actor))
