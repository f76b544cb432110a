"""The API views behind "Memory in this chat"."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from accounts.models import Installation
from chats import commands, consent, memory_report, snapshots
from chats.api.serializers import (
    ChatMemoryChangeSerializer,
    ChatMemorySerializer,
    ModelNameSerializer,
    RememberThisSerializer,
)
from memory.api.serializers import SavedNoteSerializer, describe_saved, status_of
from memory.policy import LanguageModel
from providers import catalogue


class ChatMemoryView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(parameters=[ModelNameSerializer], responses=ChatMemorySerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """What the last turn gave the model, and why each other note was not sent."""
        name = ModelNameSerializer().run_validation(request.query_params).get("model")
        model = _identify(name) if name else None
        return Response(memory_report.report(self.actor, id, model))

    @open_to(CHAT)
    @extend_schema(request=ChatMemoryChangeSerializer, responses=ChatMemorySerializer)
    def patch(self, request: Request, id: UUID) -> Response:
        """Switch memory for this chat, or allow its notes to go to one outside connection."""
        body = self.read(ChatMemoryChangeSerializer)
        model = _identify(**body["model"]) if "model" in body else None
        if "enabled" in body:
            snapshots.set_enabled(self.actor, id, body["enabled"])
        if "send_outside" in body:
            consent.set_consent(self.actor, id, body["send_outside"], model)
        return Response(memory_report.report(self.actor, id, model))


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


def _identify(name: str, **described: Any) -> LanguageModel:
    installation = Installation.current()
    connected = catalogue.find(installation, name)
    return connected.model if connected else catalogue.identify(installation, name, **described)
