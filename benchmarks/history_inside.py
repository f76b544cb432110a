"""The part of the past-chat benchmark that writes to the database itself."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Sum
from django.db.models.functions import Length

from chats.models import Chat, Message
from search import entries, index_cache
from search.models import IndexedMessage, SearchIndex

MEGABYTE = 2**20


def copy(count: str) -> None:
    """Copy every chat with its digests, each time a week earlier."""
    index = SearchIndex.objects.get()
    originals = [
        (chat, list(index.entries.filter(message__chat=chat).select_related("message").order_by("message")))
        for chat in index.person.chats.all()
    ]
    for weeks in range(1, int(count) + 1):
        with transaction.atomic():
            for chat, digests in originals:
                _copy_chat(index, chat, digests, timedelta(weeks=weeks))
    SearchIndex.objects.update(revision=F("revision") + 1)
    stored = IndexedMessage.objects.aggregate(size=Sum(Length("sealed")))["size"] / MEGABYTE
    print(f"The index: {index_cache.of(index).size / MEGABYTE:.0f} MB in memory, {stored:.0f} MB in the database.")


def _copy_chat(index: SearchIndex, original: Chat, digests: list[IndexedMessage], earlier: timedelta) -> None:
    chat = Chat.objects.create(person=index.person, sealed_title=original.sealed_title)
    messages = Message.objects.bulk_create(
        Message(
            chat=chat,
            person=index.person,
            role=m.role,
            sealed_content=m.sealed_content,
            created_at=m.created_at - earlier,
        )
        for m in (digest.message for digest in digests)
    )
    copies = []
    for digest, message in zip(digests, messages, strict=True):
        entry = entries.unseal(index, digest.sealed)
        entry = entry._replace(message=message.number, chat=chat.pk.bytes, time=message.created_at.timestamp())
        copies.append(IndexedMessage(index=index, message=message, sealed=entries.seal(index, entry)))
    IndexedMessage.objects.bulk_create(copies)
