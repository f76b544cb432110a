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
    context_window = models.PositiveIntegerField(null=True, blank=True)  # the owner's, in place of what was found
    # What it offered when it was last asked, as `providers.discovery.ModelInfo`s, or why it did not answer.
    offers = models.JSONField(default=list)
    fault = models.CharField(max_length=300, blank=True)
    checked_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def destination(self) -> str:
        """What a person's consent names. It changes when the connection is pointed at another server."""
        return f"{self.pk} {urlsplit(self.base_url).netloc}"
