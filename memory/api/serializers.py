"""Serializers that several API views share."""

from dataclasses import fields
from typing import Any

from rest_framework import serializers

from core.api.fields import StrictUUIDField
from memory.models import Kind, Source
from memory.records import DecryptedNote
from memory.writing import Outcome, Saved


class NoteSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    text = serializers.CharField()
    kind = serializers.ChoiceField(Kind.values)
    pinned = serializers.BooleanField()
    project = serializers.UUIDField(allow_null=True)
    source = serializers.ChoiceField(Source.values)  # type: ignore[assignment]
    app = serializers.CharField(help_text="The name of the token that saved it, if one did.")
    chat = serializers.UUIDField(allow_null=True)
    message = serializers.UUIDField(allow_null=True)
    awaiting = serializers.BooleanField(help_text="An agent's instruction, which no model gets until it is approved.")
    edited = serializers.BooleanField()
    confidence = serializers.FloatField(allow_null=True, help_text="From 0 to 1 for a learned note, else null.")
    uses = serializers.IntegerField(help_text="How often a learned note has been chosen for a model.")
    contradicts = serializers.UUIDField(allow_null=True, help_text="A note that this learned one disagrees with.")
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField()


class SavedNoteSerializer(NoteSerializer):
    outcome = serializers.ChoiceField(list(Outcome))
    replaced = serializers.CharField(allow_null=True, help_text="The wording that a note on the same subject had.")
    undo = serializers.CharField(help_text="For `undo/`, within 30 seconds.")


def describe_saved(saved: Saved) -> dict[str, Any]:
    note = {field.name: getattr(saved.note, field.name) for field in fields(DecryptedNote) if field.name[0] != "_"}
    return note | {"outcome": saved.outcome, "replaced": saved.replaced, "undo": saved.undo}


def status_of(saved: Saved) -> int:
    return 201 if saved.outcome is Outcome.ADDED else 200


class PlaceSerializer(serializers.Serializer):
    project = StrictUUIDField(required=False, allow_null=True)
