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
    embedding_model = models.CharField(max_length=500, blank=True)  # of all its vectors; empty for the built-in one

    revision = models.BigIntegerField(default=0)  # rises with every change to a note, and never falls
    removals = models.BigIntegerField(default=0)  # changes that removed notes
    erasures = models.BigIntegerField(default=0)  # each one voids the undo tokens given out before it
    dropped = models.PositiveIntegerField(default=0)  # learned notes that made room, and have not been reported
    visited_at = models.DateTimeField(default=timezone.now)  # when the Memory page was last opened

    def __str__(self) -> str:
        return f"memory {self.pk}"

    @cached_property
    def cipher(self) -> Cipher:
        return Cipher(self.notes_key, self.pk)

    @property
    def cutoff(self) -> datetime | None:
        """Notes last written before this moment have expired."""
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

    confidence = models.FloatField(null=True, blank=True)  # set while the wording is a learned one
    uses = models.PositiveIntegerField(default=0)
    contradicts = models.UUIDField(null=True, blank=True)  # a note that learning was not allowed to rewrite

    sequence = models.BigIntegerField()  # the memory's revision when the note was made
    revision = models.BigIntegerField()  # and when it last changed
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    written_at = models.DateTimeField(default=timezone.now)  # retention counts from here

    class Meta:
        indexes = [
            models.Index(fields=["memory", "revision"]),
            models.Index(fields=["memory", "sequence"]),
            models.Index(fields=["memory", "written_at"]),
        ]

    def __str__(self) -> str:
        return f"note {self.pk}"


class NoteVersion(models.Model):
    """A note's wording and place from one revision of the memory until another.

    A chat's snapshot is one revision, and it names the wordings that it was given by their `since`.
    """

    note = models.ForeignKey(Note, models.CASCADE, related_name="versions")
    since = models.BigIntegerField()
    until = models.BigIntegerField(null=True, blank=True)
    place = models.UUIDField(null=True, blank=True)  # the project that the note was in
    sealed_text = models.BinaryField()
    sealed_vector = models.BinaryField()
    tokens = models.PositiveSmallIntegerField()
    sealed_cues = models.BinaryField(default=b"")  # a learning model's words for when the note matters
    kept_anyway = models.BooleanField(default=False)
    awaiting = models.BooleanField(default=False)  # an agent's instruction, which no model gets until it is approved
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"version {self.since} of note {self.note_id}"
