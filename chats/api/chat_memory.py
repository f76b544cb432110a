"""The calls behind Memory in this chat."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from chats import commands, memory_report, snapshots
from chats.api.serializers import ChatMemorySerializer, ChatSwitchesSerializer, RememberThisSerializer
from memory.api.serializers import SavedNoteSerializer, describe_saved, status_of


class ChatMemoryView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(responses=ChatMemorySerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """What the last turn gave the model, and why each other note was not sent."""
        return Response(memory_report.report(self.actor, id))

    @open_to(CHAT)
    @extend_schema(request=ChatSwitchesSerializer, responses=ChatMemorySerializer)
    def patch(self, request: Request, id: UUID) -> Response:
        """Switch memory for this chat, or allow its notes to go to outside models."""
        snapshots.switch(self.actor, id, **self.read(ChatSwitchesSerializer))
        return Response(memory_report.report(self.actor, id))


class ChatMemoryRefreshView(BaseAPIView):
    @open_to(CHAT)
    @extend_schema(request=None, responses=ChatMemorySerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Take in the notes and wordings that are newer than this chat's snapshot."""
        self.read(serializers.Serializer)
        snapshots.refresh(self.actor, id)
        return Response(memory_report.report(self.actor, id))


class RememberThisView(BaseAPIView):
    @open_to(CHAT)
    @extend_schema(request=RememberThisSerializer, responses={201: SavedNoteSerializer, 200: SavedNoteSerializer})
    def post(self, request: Request, id: UUID) -> Response:
        """Save a text from this chat as a note, under the chat's switches and in its project."""
        saved = commands.remember_this(self.actor, id, **self.read(RememberThisSerializer))
        return Response(describe_saved(saved), status_of(saved))
