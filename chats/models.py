import uuid
from datetime import timedelta

from django.db import models
from django.utils import timezone

from accounts.models import Person
from accounts.sealing import SealedText
from projects.models import Project

TEMPORARY_LIFE = timedelta(days=30)
MAX_TITLE = 200
MAX_MESSAGE = 2_000_000


class Chat(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="chats", db_index=False)
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="+")
    sealed_title = models.BinaryField(default=b"")
    sealed_app = models.BinaryField(default=b"")  # empty for a chat on the site's own page
    temporary = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    memory_enabled = models.BooleanField(default=True)
    send_outside = models.BooleanField(default=False)

    # The snapshot: the memory's revision that this chat reads, and whether it took in the account's notes.
    snapshot = models.BigIntegerField(null=True, blank=True)
    snapshot_has_account = models.BooleanField(default=True)
    # The wordings at the start of the prompt, each named by its `since`, and the room that they were packed for.
    standing = models.JSONField(default=list)
    packed_for = models.PositiveIntegerField(null=True, blank=True)

    title = SealedText()
    app = SealedText()

    class Meta:
        indexes = [
            models.Index(fields=["person", "-updated_at"]),
            models.Index(fields=["created_at"], condition=models.Q(temporary=True), name="temporary_chats"),
        ]

    def __str__(self) -> str:
        return f"chat {self.pk}"


class Message(models.Model):
    class Role(models.TextChoices):
        SYSTEM = "system"
        DEVELOPER = "developer"
        USER = "user"
        ASSISTANT = "assistant"
        TOOL = "tool"

    number = models.BigAutoField(primary_key=True)  # orders a chat's messages
    id = models.UUIDField(default=uuid.uuid4, editable=False)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="messages")
    person = models.ForeignKey(Person, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    role = models.CharField(max_length=10, choices=Role)
    sealed_content = models.BinaryField(default=b"")
    created_at = models.DateTimeField(default=timezone.now)
    drop_at = models.DateTimeField(null=True, blank=True)  # when another app's text is no longer kept
    # Said while memory was off for it, or before an erasure: it is never learned from or searched.
    off_record = models.BooleanField(default=False)
    # For a turn: the wordings given with it, as {"standing": [...], "recalled": [...], "withheld": reason}.
    given = models.JSONField(null=True, blank=True)

    content = SealedText()

    class Meta:
        indexes = [
            models.Index(fields=["drop_at"], condition=models.Q(drop_at__isnull=False), name="text_to_drop"),
        ]

    def __str__(self) -> str:
        return f"message {self.id}"
