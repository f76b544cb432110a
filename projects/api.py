from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from core.api.fields import StrictCharField, StrictChoiceField
from core.api.serializers import ConfirmSerializer
from projects import actions, queries
from projects.models import Project


class NewProjectSerializer(serializers.Serializer):
    name = StrictCharField()
    instructions = StrictCharField(
        required=False, allow_blank=True, help_text="Leads the prompt of each of the project's chats."
    )
    memory_scope = StrictChoiceField(Project.MemoryScope.choices, required=False)


class ProjectChangeSerializer(NewProjectSerializer):
    name = StrictCharField(required=False)


class ProjectSerializer(NewProjectSerializer):
    id = serializers.UUIDField()
    created_at = serializers.DateTimeField()


class CountsSerializer(serializers.Serializer):
    notes = serializers.IntegerField()
    chats = serializers.IntegerField()


class CountedProjectSerializer(ProjectSerializer, CountsSerializer):
    pass


class ProjectListView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(
        operation_id="projects_list",
        responses=inline_serializer("Projects", {"results": ProjectSerializer(many=True)}),
    )
    def get(self, request: Request) -> Response:
        """The person's projects, by name."""
        return Response({"results": queries.export(self.actor), "next": None})

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Make a project."""
        return Response(queries.describe(actions.create(self.actor, **self.read(NewProjectSerializer))), 201)


class ProjectDetailView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(responses=CountedProjectSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """A project, with the numbers of notes and chats that deleting it would take."""
        project = queries.get(self.actor, id)
        return Response(queries.describe(project) | queries.counts(self.actor, project))

    @extend_schema(request=ProjectChangeSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, id: UUID) -> Response:
        """Change a project. Changing its memory scope deletes nothing."""
        return Response(queries.describe(actions.update(self.actor, id, **self.read(ProjectChangeSerializer))))

    @extend_schema(
        parameters=[
            OpenApiParameter("confirm", str, description='DELETE. A body of `{"confirm": "DELETE"}` does too.')
        ],
        responses={200: CountsSerializer},
    )
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete a project with its notes, chats and tokens."""
        confirm = self.read(ConfirmSerializer)["confirm"] or request.query_params.get("confirm", "")
        return Response(actions.delete(self.actor, id, confirm))
