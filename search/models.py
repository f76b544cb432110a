import uuid
from functools import cached_property

from django.db import models

from accounts.models import Person
from chats.models import Message
from core.encryption import Cipher, new_key
from core.fields import WrappedField


class SearchIndex(models.Model):
    """A person's index of past chats. It has its own key, which is deleted with it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.OneToOneField(Person, models.CASCADE, related_name="+")
    key = WrappedField(default=new_key)
    embedding_model = models.CharField(max_length=500, blank=True)
    revision = models.BigIntegerField(default=0)  # It increases with every change.
    shelvings = models.BigIntegerField(default=0)  # It counts the changes that archived, unarchived or deleted a chat.

    def __str__(self) -> str:
        return f"search index {self.pk}"

    @cached_property
    def cipher(self) -> Cipher:
        return Cipher(self.key, self.person_id)


class IndexedMessage(models.Model):
    """One message's words and vectors for search, encrypted."""

    index = models.ForeignKey(SearchIndex, models.CASCADE, related_name="entries")
    message = models.OneToOneField(Message, models.CASCADE, related_name="+")
    sealed = models.BinaryField()

    def __str__(self) -> str:
        return f"digest {self.pk}"
