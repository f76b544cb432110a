import uuid

from django.db import models
from django.utils import timezone

from accounts.models import Person
from core.fields import SealedText

MAX_NAME = 100
MAX_INSTRUCTIONS = 20_000


class Project(models.Model):
    class MemoryScope(models.TextChoices):
        ACCOUNT = "account", "Account and project"
        PROJECT = "project", "Project only"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="projects")
    sealed_name = models.BinaryField()
    sealed_instructions = models.BinaryField(default=b"")
    memory_scope = models.CharField(max_length=8, choices=MemoryScope, default=MemoryScope.ACCOUNT)
    created_at = models.DateTimeField(default=timezone.now)

    name = SealedText()
    instructions = SealedText()

    def __str__(self) -> str:
        return f"project {self.pk}"
