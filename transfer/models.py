import uuid

from django.db import models
from django.utils import timezone

from accounts.models import Person


class ConversationImport(models.Model):
    """A person's latest import of conversations."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.OneToOneField(Person, models.CASCADE, related_name="+")
    working = models.BooleanField(default=True)
    received = models.BooleanField(default=True)  # It is False while the batches are being stored.
    total = models.PositiveIntegerField(default=0)  # The upload has this many conversations.
    read = models.PositiveIntegerField(default=0)
    kept = models.PositiveIntegerField(default=0)  # This many were stored or extended, for past-chat search.
    known = models.PositiveIntegerField(default=0)  # This many had nothing new since an earlier import.
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"conversation import {self.pk}"


class ImportBatch(models.Model):
    """A part of the upload that waits for the worker. It is encrypted with the key to the person's notes."""

    conversation_import = models.ForeignKey(ConversationImport, models.CASCADE, related_name="batches")
    sealed = models.BinaryField()

    def __str__(self) -> str:
        return f"batch {self.pk}"


class SuggestedNote(models.Model):
    """A text that becomes a note only if the person ticks it. It is encrypted with the key to their notes."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="+", db_index=False)
    fingerprint = models.CharField(max_length=64)
    sealed = models.BinaryField()
    confidence = models.FloatField(null=True, blank=True)  # It is None for a memory that the other assistant had saved.
    said_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "fingerprint"], name="one_offer_a_text")]

    def __str__(self) -> str:
        return f"suggested note {self.pk}"


class ImportedChat(models.Model):
    """How far a conversation has been imported, so that the next export adds only what is new. It holds no text."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)  # This equals its chat's key, if the chat is stored.
    learned = models.PositiveIntegerField(default=0)  # Notes have been suggested from this many messages.
    kept = models.PositiveIntegerField(default=0)  # This many messages are stored in its chat.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "key"], name="one_import_a_chat")]

    def __str__(self) -> str:
        return f"imported chat {self.pk}"
