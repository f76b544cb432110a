from typing import Any
from uuid import UUID

import django_filters
from django import forms
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from core.api import pagination
from core.api.fields import StrictBooleanField, StrictCharField, StrictChoiceField, StrictIntegerField, StrictUUIDField
from memory import index_cache, queries, undo, writing
from memory.api.serializers import NoteSerializer, SavedNoteSerializer, describe_saved, status_of
from memory.models import Kind, Note, Source
from projects import queries as projects

ACCOUNT = "account"


class NewNoteSerializer(serializers.Serializer):
    text = StrictCharField()
    kind = StrictChoiceField(Kind.values, required=False, allow_null=True, help_text="Picked for you if left out.")
    pinned = StrictBooleanField(required=False)
    project = StrictUUIDField(required=False, allow_null=True)


class NoteChangeSerializer(NewNoteSerializer):
    text = StrictCharField(required=False)


class UndoSerializer(serializers.Serializer):
    undo = StrictCharField()


class RestoreSerializer(serializers.Serializer):
    version = StrictIntegerField()


class WordingSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    text = serializers.CharField()
    created_at = serializers.DateTimeField()


class NoteFilter(django_filters.FilterSet):
    kind = django_filters.ChoiceFilter(choices=Kind.choices)
    source = django_filters.ChoiceFilter(choices=Source.choices)
    pinned = django_filters.TypedChoiceFilter(choices=[("true", ""), ("false", "")], coerce="true".__eq__)
    project = django_filters.CharFilter(method="in_place")

    def in_place(self, rows: QuerySet[Note], name: str, value: str) -> QuerySet[Note]:
        if value == ACCOUNT:
            return rows.filter(project=None)
        try:
            project_id = forms.UUIDField().clean(value)
        except forms.ValidationError:
            raise serializers.ValidationError({"project": f"Expected a project's id, or “{ACCOUNT}”."}) from None
        return rows.filter(project=projects.get(self.request.actor, project_id))


class NoteListView(BaseAPIView):
    @open_to(READ)
    @extend_schema(
        operation_id="notes_list",
        parameters=[
            OpenApiParameter("q", str, description="Words or meaning. Best matches come first."),
            OpenApiParameter("kind", str, enum=Kind.values),
            OpenApiParameter("source", str, enum=Source.values),
            OpenApiParameter("pinned", bool),
            OpenApiParameter("project", str, description=f"A project's id, or `{ACCOUNT}`."),
            pagination.PageRequestSerializer,
        ],
        responses=pagination.page_of(
            NoteSerializer, damaged=serializers.IntegerField(help_text="Notes that cannot be read, and are left out.")
        ),
    )
    def get(self, request: Request) -> Response:
        """The person's notes of every scope, newest first."""
        memory = queries.memory_of(self.actor)
        filters = NoteFilter(request.query_params, memory.notes.all(), request=self)
        if not filters.is_valid():
            raise serializers.ValidationError(filters.errors)
        words = request.query_params.get("q", "").strip()
        narrowed = any(value != "" for value in filters.form.cleaned_data.values())
        notes = queries.listing(self.actor, memory, words, filters.qs if narrowed else None)
        # Without a search, the cursor is the note's sequence number, so that deleting while paging skips nothing.
        keyed: Any = enumerate(notes) if words else ((-note.sequence, note) for note in notes)
        page, following = pagination.cut(request, keyed)
        damaged = len(index_cache.of(memory).damaged)
        return Response({"results": queries.with_uses(memory, page), "next": following, "damaged": damaged})

    @open_to(CHAT)
    @extend_schema(request=NewNoteSerializer, responses={201: SavedNoteSerializer, 200: SavedNoteSerializer})
    def post(self, request: Request) -> Response:
        """Add a note: 201 if it is new, 200 if a note on the same subject took it."""
        saved = writing.add(self.actor, **self.read(NewNoteSerializer))
        return Response(describe_saved(saved), status_of(saved))


class NoteDetailView(BaseAPIView):
    @open_to(READ)
    @extend_schema(responses=NoteSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """One note."""
        return Response(queries.get(self.actor, id))

    @extend_schema(request=NoteChangeSerializer, responses=SavedNoteSerializer)
    def patch(self, request: Request, id: UUID) -> Response:
        """Edit, pin or move a note. If it now repeats or overturns another, they become one, with the other's id."""
        return Response(describe_saved(writing.edit(self.actor, id, **self.read(NoteChangeSerializer))))

    @open_to(CHAT)
    @extend_schema(responses={200: UndoSerializer})
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete a note and all its wordings, at once."""
        note, token = writing.delete(self.actor, id)
        return Response({"undo": token, "chat": note.chat, "message": note.message})


class NoteHistoryView(BaseAPIView):
    @open_to(READ)
    @extend_schema(responses=inline_serializer("History", {"results": WordingSerializer(many=True)}))
    def get(self, request: Request, id: UUID) -> Response:
        """A note's wordings, the present one first."""
        wordings = queries.history(self.actor, id)
        return Response(
            {"results": [{"version": w.since, "text": w.text, "created_at": w.created_at} for w in wordings]}
        )


class NoteRestoreView(BaseAPIView):
    @extend_schema(request=RestoreSerializer, responses=SavedNoteSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Give a note one of its earlier wordings again."""
        return Response(describe_saved(writing.restore(self.actor, id, **self.read(RestoreSerializer))))


class NoteApproveView(BaseAPIView):
    @extend_schema(request=None, responses=SavedNoteSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Let models have an instruction that an agent saved."""
        self.read(serializers.Serializer)
        return Response(describe_saved(writing.approve(self.actor, id)))


class UndoView(BaseAPIView):
    @open_to(CHAT)
    @extend_schema(request=UndoSerializer, responses=inline_serializer("Undone", {"notes": NoteSerializer(many=True)}))
    def post(self, request: Request) -> Response:
        """Undo a save, an edit or a deletion. Answers with the notes that were put back."""
        return Response({"notes": undo.undo(self.actor, self.read(UndoSerializer)["undo"])})
