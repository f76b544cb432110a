import uuid
from datetime import timedelta

from django.db import models
from django.utils import timezone

from accounts.models import Person
from core.fields import SealedText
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

    # A keyed hash of the id by which another app, or another assistant's export, knows this chat.
    key = models.CharField(max_length=64, blank=True)
    learn_at = models.DateTimeField(null=True, blank=True)  # when its waiting messages are to be learned from
    learn_tries = models.PositiveSmallIntegerField(default=0)  # how often the learning model has failed at them
    make_believe = models.BooleanField(default=False)  # a role-play was under way when it was last learned from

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
            models.Index(fields=["person", "key"]),  # SQLite cannot tell that the constraint's index would do
            models.Index(fields=["created_at"], condition=models.Q(temporary=True), name="temporary_chats"),
            models.Index(fields=["learn_at"], condition=models.Q(learn_at__isnull=False), name="chats_to_learn_from"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["person", "key"], condition=~models.Q(key=""), name="one_chat_a_key")
        ]

    def __str__(self) -> str:
        return f"chat {self.pk}"

    @property
    def has_expired(self) -> bool:
        return self.temporary and self.created_at < timezone.now() - TEMPORARY_LIFE


class Message(models.Model):
    class Role(models.TextChoices):
        SYSTEM = "system"
        DEVELOPER = "developer"
        USER = "user"
        ASSISTANT = "assistant"
        TOOL = "tool"

    class Learning(models.IntegerChoices):
        ON_REQUEST = 1
        WAITING = 2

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
    learning = models.PositiveSmallIntegerField(choices=Learning, null=True, blank=True)  # None once dealt with
    to_index = models.BooleanField(default=False)  # past-chat search has yet to read it
    # Through the gateway: a keyed hash of the transcript up to and with this message.
    fingerprint = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001
    # For a turn: the wordings given with it, as {"standing": [...], "recalled": [...], "withheld": reason}.
    given = models.JSONField(null=True, blank=True)

    content = SealedText()

    class Meta:
        indexes = [
            models.Index(fields=["drop_at"], condition=models.Q(drop_at__isnull=False), name="text_to_drop"),
            models.Index(fields=["person", "chat"], condition=models.Q(learning__isnull=False), name="to_learn_from"),
            models.Index(fields=["person"], condition=models.Q(to_index=True), name="to_index"),
            models.Index(fields=["fingerprint"], condition=models.Q(fingerprint__isnull=False), name="transcripts"),
        ]

    def __str__(self) -> str:
        return f"message {self.id}"
