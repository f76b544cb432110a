import uuid
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from core.fields import CredentialField


class Connection(models.Model):
    """A server that speaks OpenAI's protocol."""

    class Location(models.TextChoices):
        OUTSIDE = "outside", "Outside: someone else runs it"
        LOCAL = "local", "On my machines"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=60)
    base_url = models.CharField(max_length=500)
    api_key = CredentialField(default="", blank=True)
    location = models.CharField(max_length=8, choices=Location, default=Location.OUTSIDE)
    # The owner's value overrides the discovered one.
    context_window = models.PositiveIntegerField(null=True, blank=True)
    # These hold the last check's result: the models, as `providers.discovery.ModelInfo`s, or the error.
    offers = models.JSONField(default=list)
    fault = models.CharField(max_length=300, blank=True)
    checked_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def destination(self) -> str:
        """A person's consent refers to this value. It changes when the connection is pointed at another server."""
        return f"{self.pk} {urlsplit(self.base_url).netloc}"
