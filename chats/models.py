import uuid
from datetime import timedelta

from django.db import models
from django.utils import timezone

from accounts.models import Person, SharedApp, Token
from core.fields import SealedText
from memory.policy import LanguageModel
from projects.models import Project

TEMPORARY_LIFETIME = timedelta(days=30)
MAX_TITLE = 200
MAX_MESSAGE = 2_000_000


class Chat(models.Model):
    class Client(models.TextChoices):
        PAGE = "page"
        TOKEN = "token"
        SHARED_APP = "shared_app"
        IMPORT = "import"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="chats", db_index=False)
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="+")
    sealed_title = models.BinaryField(default=b"")
    # This identifies the key that encrypts an imported title.
    app_key_number = models.PositiveIntegerField(null=True, blank=True)
    # These say who started the chat. If its token or shared app is deleted, no other client inherits the chat.
    client = models.CharField(max_length=10, choices=Client, default=Client.PAGE)
    token = models.ForeignKey(Token, models.SET_NULL, null=True, blank=True, related_name="+")
    shared_app = models.ForeignKey(SharedApp, models.SET_NULL, null=True, blank=True, related_name="+")
    sealed_app = models.BinaryField(default=b"")  # This is the client's name. It is only for display.
    temporary = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    # A keyed hash of the id by which another app, or another assistant's export, knows this chat.
    key = models.CharField(max_length=64, blank=True)
    learn_at = models.DateTimeField(null=True, blank=True)  # Its waiting messages are due for learning at this time.
    learn_tries = models.PositiveSmallIntegerField(default=0)  # The learning model has failed on them this many times.
    make_believe = models.BooleanField(default=False)  # A role-play was under way when the chat was last learned from.

    memory_enabled = models.BooleanField(default=True)
    # These list destinations, as in `LanguageModel`: those that may get notes in this chat, and those that got some.
    consented_to = models.JSONField(default=list)
    notes_sent_to = models.JSONField(default=list)

    # The snapshot is the memory's revision that this chat reads, with or without the account's notes.
    snapshot = models.BigIntegerField(null=True, blank=True)
    snapshot_has_account = models.BooleanField(default=True)
    # These hold the `since` of each wording at the start of the prompt, and the room that they were packed for.
    standing = models.JSONField(default=list)
    packed_for = models.PositiveIntegerField(null=True, blank=True)

    title = SealedText(erasable=True)
    app = SealedText()

    class Meta:
        indexes = [
            models.Index(fields=["person", "-updated_at"]),
            models.Index(fields=["person", "key"]),  # SQLite does not see that it could use the constraint's index.
            models.Index(fields=["created_at"], condition=models.Q(temporary=True), name="temporary_chats"),
            models.Index(fields=["learn_at"], condition=models.Q(learn_at__isnull=False), name="chats_to_learn_from"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["person", "key"], condition=~models.Q(key=""), name="one_chat_a_key")
        ]

    def __str__(self) -> str:
        return f"chat {self.pk}"

    def has_consent_for(self, model: LanguageModel) -> bool:
        return model.destination in self.consented_to

    @property
    def is_from_other_app(self) -> bool:
        return self.client != Chat.Client.PAGE

    @property
    def has_expired(self) -> bool:
        return self.temporary and self.created_at < timezone.now() - TEMPORARY_LIFETIME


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

    number = models.BigAutoField(primary_key=True)  # It orders a chat's messages.
    id = models.UUIDField(default=uuid.uuid4, editable=False)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="messages")
    person = models.ForeignKey(Person, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    role = models.CharField(max_length=10, choices=Role)
    sealed_content = models.BinaryField(default=b"")
    # This identifies the key that encrypts another app's text.
    app_key_number = models.PositiveIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    drop_at = models.DateTimeField(null=True, blank=True)  # Another app's text is dropped at this time.
    # The message was written while memory was off for it, or before an erasure. It is never learned from or searched.
    off_record = models.BooleanField(default=False)
    # It is None once the message is processed.
    learning = models.PositiveSmallIntegerField(choices=Learning, null=True, blank=True)
    to_index = models.BooleanField(default=False)  # Past-chat search has not indexed it yet.
    # The gateway stores a keyed hash of the transcript up to and including this message.
    fingerprint = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001
    # An outside model's answer has a keyed hash of its destination and its text.
    answer_hash = models.CharField(max_length=32, null=True, blank=True)  # noqa: DJ001
    # A turn records the wordings that were sent with it, as {"standing": [...], "recalled": [...], "withheld": reason}.
    given = models.JSONField(null=True, blank=True)

    content = SealedText(erasable=True)

    class Meta:
        indexes = [
            models.Index(fields=["drop_at"], condition=models.Q(drop_at__isnull=False), name="text_to_drop"),
            models.Index(fields=["person", "chat"], condition=models.Q(learning__isnull=False), name="to_learn_from"),
            models.Index(fields=["person"], condition=models.Q(to_index=True), name="to_index"),
            models.Index(fields=["fingerprint"], condition=models.Q(fingerprint__isnull=False), name="transcripts"),
        ]

    def __str__(self) -> str:
        return f"message {self.id}"
