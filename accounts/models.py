import uuid
from functools import cached_property
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from core.encryption import Cipher, new_key
from core.fields import CredentialField, SealedText, WrappedField
from core.models import KeyCheck
from core.sql import get_row

NOTE_LIMITS = [MinValueValidator(1), MaxValueValidator(10_000)]


class Plan(models.Model):
    name = models.CharField(max_length=60, unique=True)
    note_limit = models.PositiveIntegerField(null=True, blank=True, validators=NOTE_LIMITS)
    offers_30_days = models.BooleanField(default=True)
    offers_90_days = models.BooleanField(default=True)
    offers_until_deleted = models.BooleanField(default=True)
    includes_past_chats = models.BooleanField(default=True)
    upgrade_message = models.CharField(max_length=300, blank=True)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if not self.retention_choices:
            raise ValidationError("A plan must offer at least one length of time to keep memories.")

    @property
    def retention_choices(self) -> list[int | None]:
        """Return the retention periods in days, shortest first. None keeps notes until they are deleted."""
        offers = {30: self.offers_30_days, 90: self.offers_90_days, None: self.offers_until_deleted}
        return [days for days, offered in offers.items() if offered]


class Installation(models.Model):
    """The owner's settings. There is one row."""

    class LearnWhen(models.TextChoices):
        IDLE = "idle", "Once a chat has been idle for five minutes"
        TURN = "turn", "After each turn"

    class Focus(models.TextChoices):
        GENERAL = "general"
        LEGAL = "legal"
        WRITING = "writing"
        ENGINEERING = "engineering"

    memory_enabled = models.BooleanField(default=True)
    allow_outside_models = models.BooleanField(default=True)
    new_accounts_use_memory = models.BooleanField(default=True)
    note_limit = models.PositiveIntegerField(default=300, validators=NOTE_LIMITS)
    open_sign_up = models.BooleanField(default=False)
    default_plan = models.ForeignKey(Plan, models.PROTECT, related_name="+")
    learn_when = models.CharField(max_length=8, choices=LearnWhen, default=LearnWhen.IDLE)
    learning_model = models.CharField(max_length=300, blank=True)  # An empty value means the built-in learner.
    learning_focus = models.CharField(max_length=12, choices=Focus, default=Focus.GENERAL)
    learning_guidance = models.TextField(max_length=2000, blank=True)
    catalogue = models.UUIDField(default=uuid.uuid4, editable=False)  # It changes whenever the connected models change.
    served_at = models.CharField(max_length=300, default="http://127.0.0.1:8000")
    worker_seen_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return "the installation's settings"

    @classmethod
    def current(cls) -> "Installation":
        return get_row(cls, 1)


class PersonManager(BaseUserManager["Person"]):
    def get_by_natural_key(self, username: str | None) -> "Person":
        return self.get(email__iexact=username)

    def create_superuser(self, email: str, password: str | None = None) -> "Person":
        person = Person(email=email, is_owner=True)
        person.set_password(password)
        person.save()
        return person


class Person(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    email = models.EmailField("e-mail address", unique=True)
    is_owner = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    # Sessions and password links are signed with this number, so each suspension ends them for good.
    suspension_count = models.PositiveIntegerField(default=0, editable=False)
    plan = models.ForeignKey(Plan, models.PROTECT, related_name="people")
    time_zone = models.CharField(max_length=64, default="UTC")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects: ClassVar[PersonManager] = PersonManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        verbose_name_plural = "people"

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Every way of making an account comes through here, so each account gets a plan and a key."""
        if not self._state.adding:
            super().save(*args, **kwargs)
            return
        with transaction.atomic():
            KeyCheck.objects.get()  # This raises if the master key is wrong, before it can wrap a new key.
            self.email = self.email.lower()
            self.plan_id = self.plan_id or Installation.current().default_plan_id
            super().save(*args, **kwargs)
            Keyring.objects.create(person=self)

    def get_session_auth_hash(self) -> str:
        """Django checks a session against this hash, and django-allauth a sign-in that waits for its second factor."""
        password_hash = super().get_session_auth_hash()
        if not self.suspension_count:
            return password_hash
        return salted_hmac(f"suspension {self.suspension_count}", password_hash, algorithm="sha256").hexdigest()

    @cached_property
    def keyring(self) -> "Keyring":
        return get_row(Keyring, self.pk)

    # Django's admin checks permissions through these. Every owner may use it.

    @property
    def is_staff(self) -> bool:
        return self.is_owner

    is_superuser = is_staff

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_active and self.is_owner

    has_module_perms = has_perm


class Keyring(models.Model):
    """The key to a person's chats, projects and token names. Their notes have a key of their own."""

    person = models.OneToOneField(Person, models.CASCADE, primary_key=True, related_name="+")
    content_key = WrappedField(default=new_key)
    # This key encrypts other apps' text and imported chats. Deleting all memory replaces it and raises its number.
    app_key = WrappedField(default=new_key)
    app_key_number = models.PositiveIntegerField(default=1)

    def __str__(self) -> str:
        return f"keyring {self.pk}"

    @cached_property
    def cipher(self) -> Cipher:
        return Cipher(self.content_key, self.pk)

    def cipher_for(self, app_key_number: int | None) -> Cipher | None:
        """Return the cipher for this app key number, or the content cipher for None.

        Returns None for a destroyed key.
        """
        if app_key_number is None:
            return self.cipher
        if app_key_number > self.app_key_number:  # The key was replaced after this row was read.
            self.refresh_from_db(fields=["app_key", "app_key_number"])
        return Cipher(self.app_key, self.pk) if app_key_number == self.app_key_number else None


class SharedApp(models.Model):
    """A chat app that serves many people with one key, and says in each request who is chatting."""

    class Software(models.TextChoices):
        OPEN_WEBUI = "open-webui", "Open WebUI"
        OTHER = "other", "LibreChat, or another app that can send headers"

    name = models.CharField(max_length=60, unique=True)
    kind = models.CharField(max_length=12, choices=Software)
    digest = models.CharField(max_length=64, unique=True, null=True)  # noqa: DJ001  (None once its key has ended)
    key_made_by = models.ForeignKey(Person, models.SET_NULL, null=True, blank=True, related_name="+")
    # If this is set, only a signed claim can identify a person.
    signing_secret = CredentialField(default="", blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Token(models.Model):
    """Lets one app or agent act for a person."""

    class Scope(models.TextChoices):
        CHAT = "chat", "Chat: run its own chats, and add or delete single notes"
        READ = "read", "Read: see notes and chats, and change nothing"
        AGENT = "agent", "Agent: the tools of MCP, and nothing else"
        FULL = "full", "Full: everything that the API offers"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    sealed_name = models.BinaryField()
    scope = models.CharField(max_length=8, choices=Scope)
    project_id = models.UUIDField(null=True, blank=True)  # The token works only in this project.
    created_at = models.DateTimeField(default=timezone.now)
    last_used_on = models.DateField(null=True, blank=True)
    # An agent either runs on the installation's machines, or has the person's consent to get their notes.
    local = models.BooleanField(default=False)
    send_outside = models.BooleanField(default=False)
    # A person's consent to a shared app is a token whose secret nobody holds.
    shared_app = models.ForeignKey(SharedApp, models.CASCADE, null=True, blank=True, related_name="consents")
    learns = models.BooleanField(default=True)
    # The gateway's hashes of chats are keyed with this or, if it is empty, with the token's id. It grants nothing.
    sealed_chat_salt = models.BinaryField(default=b"")

    name = SealedText()
    chat_salt = SealedText()

    def __str__(self) -> str:
        return f"token {self.pk}"


class Invitation(models.Model):
    """A link that makes one account. The first owner's link has neither an e-mail address nor a maker."""

    digest = models.CharField(max_length=64, unique=True)
    email = models.EmailField(blank=True)
    as_owner = models.BooleanField(default=False)
    plan = models.ForeignKey(Plan, models.SET_NULL, null=True, blank=True, related_name="+")
    made_by = models.ForeignKey(Person, models.CASCADE, null=True, blank=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"invitation for {self.email or 'the first owner'}"


class ClockJump(models.Model):
    """A gap between two of the worker's heartbeats that is longer than expected. The clock may be wrong."""

    before = models.DateTimeField()
    after = models.DateTimeField()
    rounds_left = models.PositiveIntegerField()  # The new time is trusted after this many more heartbeats.

    def __str__(self) -> str:
        return f"jump to {self.after}"


class AuditEntry(models.Model):
    """Something that an owner did. An address is blanked when its account is erased."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    owner = models.EmailField(blank=True)
    action = models.TextField()
    subject = models.EmailField(blank=True)

    class Meta:
        ordering = ["-at"]
        verbose_name = "owner action"

    def __str__(self) -> str:
        return self.action
