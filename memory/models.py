import uuid
from datetime import datetime, timedelta
from functools import cached_property

from django.db import models
from django.utils import timezone

from accounts.models import Person
from core.encryption import Cipher, new_key
from core.fields import WrappedField
from projects.models import Project

MAX_ROOM = 100_000


class Kind(models.TextChoices):
    FACT = "fact"
    CONTEXT = "context"
    PREFERENCE = "preference"
    INSTRUCTION = "instruction"
    OTHER = "other"


class Source(models.TextChoices):
    PAGE = "page"
    CHAT = "chat"
    IMPORT = "import"
    APP = "app"
    AGENT = "agent"


class OutsideModels(models.TextChoices):
    ASK = "ask", "Ask me in each chat"
    NEVER = "never", "Never send them"
    ALWAYS = "always", "Always send them"


class Memory(models.Model):
    """A person's memory: their switches, the key to their notes, and counters that tell when the notes changed.

    Every change to their notes locks this row first.
    """

    person = models.OneToOneField(Person, models.CASCADE, primary_key=True, related_name="+")
    notes_key = WrappedField(default=new_key)

    use_memory = models.BooleanField(default=True)
    include_sensitive = models.BooleanField(default=False)
    outside_models = models.CharField(max_length=8, choices=OutsideModels, default=OutsideModels.ASK)
    room_tokens = models.PositiveIntegerField(default=1000)
    retention_days = models.PositiveSmallIntegerField(null=True, blank=True)
    search_past_chats = models.BooleanField(default=False)
    # This model made all its vectors. An empty value means the built-in model.
    embedding_model = models.CharField(max_length=500, blank=True)

    revision = models.BigIntegerField(default=0)  # It increases with every change to a note, and never decreases.
    removals = models.BigIntegerField(default=0)  # It counts the changes that removed notes.
    erasures = models.BigIntegerField(default=0)  # Each erasure invalidates the earlier undo tokens.
    # It counts the learned notes that were dropped at the limit and not yet reported.
    dropped = models.PositiveIntegerField(default=0)
    visited_at = models.DateTimeField(default=timezone.now)  # The Memory page was last opened at this time.

    def __str__(self) -> str:
        return f"memory {self.pk}"

    @cached_property
    def cipher(self) -> Cipher:
        return Cipher(self.notes_key, self.pk)

    @property
    def cutoff(self) -> datetime | None:
        """Notes that were last written before this time have expired."""
        return timezone.now() - timedelta(days=self.retention_days) if self.retention_days else None


class Note(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="notes", db_index=False)
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="+")
    kind = models.CharField(max_length=12, choices=Kind)
    pinned = models.BooleanField(default=False)
    edited = models.BooleanField(default=False)

    source = models.CharField(max_length=8, choices=Source)
    sealed_app = models.BinaryField(default=b"")
    chat_id = models.UUIDField(null=True, blank=True)
    message_id = models.UUIDField(null=True, blank=True)

    confidence = models.FloatField(null=True, blank=True)  # It is set only while the wording is a learned one.
    uses = models.PositiveIntegerField(default=0)
    contradicts = models.UUIDField(null=True, blank=True)  # Learning was not allowed to rewrite this conflicting note.

    sequence = models.BigIntegerField()  # This was the memory's revision when the note was created.
    revision = models.BigIntegerField()  # This was the memory's revision when the note last changed.
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    written_at = models.DateTimeField(default=timezone.now)  # Retention counts from this time.

    class Meta:
        indexes = [
            models.Index(fields=["memory", "revision"]),
            models.Index(fields=["memory", "sequence"]),
            models.Index(fields=["memory", "written_at"]),
        ]

    def __str__(self) -> str:
        return f"note {self.pk}"


class NoteVersion(models.Model):
    """A note's wording and project, valid from one revision of the memory until another.

    A chat's snapshot is one revision. The chat identifies the wordings that it was given by their `since`.
    """

    note = models.ForeignKey(Note, models.CASCADE, related_name="versions")
    since = models.BigIntegerField()
    until = models.BigIntegerField(null=True, blank=True)
    place = models.UUIDField(null=True, blank=True)  # The note was in this project.
    sealed_text = models.BinaryField()
    sealed_vector = models.BinaryField()
    tokens = models.PositiveSmallIntegerField()
    # A learning model wrote these keywords to say when the note is relevant.
    sealed_cues = models.BinaryField(default=b"")
    kept_anyway = models.BooleanField(default=False)
    awaiting = models.BooleanField(default=False)  # No model gets an agent's instruction until it is approved.
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"version {self.since} of note {self.note_id}"
