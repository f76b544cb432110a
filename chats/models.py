import uuid
from datetime import timedelta

from django.db import models
from django.utils import timezone

from accounts.models import Person, SharedApp, Token
from core.fields import SealedText
from memory.policy import LanguageModel
from projects.models import Project

TEMPORARY_LIFE = timedelta(days=30)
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
    app_key_number = models.PositiveIntegerField(null=True, blank=True)  # of an imported title's key
    # Who started the chat. Once its token or shared app is gone, it belongs to no other.
    client = models.CharField(max_length=10, choices=Client, default=Client.PAGE)
    token = models.ForeignKey(Token, models.SET_NULL, null=True, blank=True, related_name="+")
    shared_app = models.ForeignKey(SharedApp, models.SET_NULL, null=True, blank=True, related_name="+")
    sealed_app = models.BinaryField(default=b"")  # the client's name, which is only ever shown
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
    # Destinations, as in `LanguageModel`: those that the person has allowed notes here, and those that were sent some.
    consented_to = models.JSONField(default=list)
    notes_sent_to = models.JSONField(default=list)

    # The snapshot: the memory's revision that this chat reads, and whether it took in the account's notes.
    snapshot = models.BigIntegerField(null=True, blank=True)
    snapshot_has_account = models.BooleanField(default=True)
    # The wordings at the start of the prompt, each named by its `since`, and the room that they were packed for.
    standing = models.JSONField(default=list)
    packed_for = models.PositiveIntegerField(null=True, blank=True)

    title = SealedText(erasable=True)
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

    def has_consent_for(self, model: LanguageModel) -> bool:
        return model.destination in self.consented_to

    @property
    def is_from_other_app(self) -> bool:
        return self.client != Chat.Client.PAGE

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
    app_key_number = models.PositiveIntegerField(null=True, blank=True)  # of the key to another app's text
    created_at = models.DateTimeField(default=timezone.now)
    drop_at = models.DateTimeField(null=True, blank=True)  # when another app's text is no longer kept
    # Said while memory was off for it, or before an erasure: it is never learned from or searched.
    off_record = models.BooleanField(default=False)
    learning = models.PositiveSmallIntegerField(choices=Learning, null=True, blank=True)  # None once dealt with
    to_index = models.BooleanField(default=False)  # past-chat search has yet to read it
    # Through the gateway: a keyed hash of the transcript up to and with this message.
    fingerprint = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001
    # For an outside model's answer: a keyed hash of its destination and its text.
    answer_hash = models.CharField(max_length=32, null=True, blank=True)  # noqa: DJ001
    # For a turn: the wordings given with it, as {"standing": [...], "recalled": [...], "withheld": reason}.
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
