"""The calls that give notes to a model, and those that show and steer that."""

import logging
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.door import CHAT, READ, Door, open_to
from accounts.api.fields import Choice, Flag, Id, Text, Whole
from accounts.errors import STORAGE_FAILURES
from accounts.models import Installation
from chats import commands, queries, sent, snapshots, turns
from chats.connections import catalogue
from chats.models import MAX_MESSAGE
from memory import recall
from memory.api.shapes import NoteSerializer, SavedNoteSerializer, describe_saved, status_of
from memory.policy import Reason, Switches
from projects import queries as projects

MAX_RECALL = 100
log = logging.getLogger(__name__)


class ModelSerializer(serializers.Serializer):
    name = Text(max_length=300)
    context_window = Whole(min_value=0, required=False, allow_null=True, help_text="4,096 if unknown.")
    location = Choice(["local", "outside"], required=False, allow_null=True, help_text="Outside if unknown.")


class MessageForModelSerializer(serializers.Serializer):
    message = Text(max_length=MAX_MESSAGE, trim_whitespace=False, allow_blank=True)
    model = ModelSerializer()


class QuerySerializer(serializers.Serializer):
    query = Text(max_length=MAX_MESSAGE)
    model = ModelSerializer()
    project = Id(required=False, allow_null=True)
    limit = Whole(min_value=1, max_value=MAX_RECALL, default=5)


class WithheldSerializer(serializers.Serializer):
    withheld = serializers.ChoiceField(list(Reason), allow_null=True, help_text="Why no notes are given.")


class RecallSerializer(WithheldSerializer):
    results = NoteSerializer(many=True)


class EventSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["saved", "refused", "forget"])
    note = NoteSerializer(required=False)
    undo = serializers.CharField(required=False)
    outcome = serializers.CharField(required=False)
    replaced = serializers.CharField(required=False, allow_null=True)
    code = serializers.CharField(required=False)
    detail = serializers.CharField(required=False)
    matches = NoteSerializer(many=True, required=False)


class TurnSerializer(WithheldSerializer):
    instructions = serializers.CharField(help_text="The project's. They lead the prompt.")
    standing = serializers.CharField(help_text="For the start of the prompt. The same on every turn.")
    recalled = serializers.CharField(help_text="For the end of the prompt.")
    sent = serializers.ListField(child=serializers.UUIDField())
    events = EventSerializer(many=True)
    message = serializers.UUIDField(allow_null=True, help_text="The id under which the message was recorded.")


class ChatSwitchesSerializer(serializers.Serializer):
    enabled = Flag(required=False)
    send_outside = Flag(required=False)


class ListedNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    text = serializers.CharField()
    kind = serializers.CharField()
    pinned = serializers.BooleanField()
    reason = serializers.CharField(help_text="standing, recalled, waiting, no_room, no_turn_yet, or as `withheld`.")
    detail = serializers.CharField()


class QuotedSerializer(serializers.Serializer):
    chat = serializers.UUIDField()
    title = serializers.CharField()
    message = serializers.UUIDField()


class ChatMemorySerializer(ChatSwitchesSerializer, WithheldSerializer):
    temporary = serializers.BooleanField()
    model = serializers.CharField(allow_null=True, help_text="The last turn's, if the owner has connected it.")
    detail = serializers.CharField(help_text="`withheld`, as a sentence.")
    waiting = serializers.IntegerField(help_text="How many notes a refresh would bring.")
    sent = ListedNoteSerializer(many=True)
    not_sent = ListedNoteSerializer(many=True)
    quoted = QuotedSerializer(many=True, help_text="Past messages that `search_past_chats` gave the model excerpts of.")
    exact_text = serializers.CharField(help_text="`standing` and `recalled`, with a gap for each note removed since.")
    standing = serializers.CharField()
    recalled = serializers.CharField()


class RememberThisSerializer(serializers.Serializer):
    text = Text()
    message = Id(required=False, allow_null=True)


class Recall(Door):
    @open_to(CHAT, READ)
    @extend_schema(request=QuerySerializer, responses=RecallSerializer)
    def post(self, request: Request) -> Response:
        """The notes that best fit a query, for a model outside any chat."""
        body = self.read(QuerySerializer)
        project = projects.resolve(self.actor, body.get("project"))
        try:
            model = catalogue.identify(Installation.current(), **body["model"])
            return Response(recall.recall(Switches.of(self.actor), body["query"], model, project, body["limit"]))
        except STORAGE_FAILURES:
            log.exception("A recall went without memory.")
            return Response(recall.Recall([], Reason.UNAVAILABLE))


class Turns(Door):
    @open_to(CHAT)
    @extend_schema(request=MessageForModelSerializer, responses=TurnSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Record the person's message, obey "Remember that" or "Forget" in it, and get the text for the prompt."""
        body = self.read(MessageForModelSerializer)
        model = catalogue.identify(Installation.current(), **body["model"])
        return Response(turns.take(self.actor, queries.get(self.actor, id), body["message"], model))


class ChatMemory(Door):
    @open_to(CHAT, READ)
    @extend_schema(responses=ChatMemorySerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """What the last turn gave the model, and why each other note was not sent."""
        return Response(sent.report(self.actor, id))

    @open_to(CHAT)
    @extend_schema(request=ChatSwitchesSerializer, responses=ChatMemorySerializer)
    def patch(self, request: Request, id: UUID) -> Response:
        """Switch memory for this chat, or allow its notes to go to outside models."""
        snapshots.switch(self.actor, id, **self.read(ChatSwitchesSerializer))
        return Response(sent.report(self.actor, id))


class Refresh(Door):
    @open_to(CHAT)
    @extend_schema(request=None, responses=ChatMemorySerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Take in the notes and wordings that are newer than this chat's snapshot."""
        self.read(serializers.Serializer)
        snapshots.refresh(self.actor, id)
        return Response(sent.report(self.actor, id))


class RememberThis(Door):
    @open_to(CHAT)
    @extend_schema(request=RememberThisSerializer, responses={201: SavedNoteSerializer, 200: SavedNoteSerializer})
    def post(self, request: Request, id: UUID) -> Response:
        """Save a text from this chat as a note, under the chat's switches and in its project."""
        saved = commands.remember_this(self.actor, id, **self.read(RememberThisSerializer))
        return Response(describe_saved(saved), status_of(saved))
