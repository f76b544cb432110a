from django.db import models
from django.utils import timezone

from memory.models import Memory


class DeletedNote(models.Model):
    """Keyed hashes of a deleted note's words. They stay while earlier messages could still teach it again."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    fingerprints = models.JSONField()
    last_message = models.BigIntegerField()  # The hashes apply to messages up to this `number`.
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"deletion {self.pk}"
