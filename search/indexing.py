"""Builds a person's index in the background, and removes it. Each write holds the lock on their memory."""

import logging
import time
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from chats import retention
from chats.actions import SEARCHED_ROLES
from chats.models import Message
from core import secure_delete
from core.damaged_rows import readable
from core.exceptions import Unreadable
from core.jobs import SLICE_SECONDS
from core.models import DeletionReason
from memory.change import lock
from memory.models import Memory
from search import entries, index_cache, titles
from search.entries import IndexEntry
from search.models import IndexedMessage, SearchIndex

BATCH = 100  # One transaction stores this many messages.
BATCH_SECONDS = 1.5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class IndexingProgress:
    read: int
    waiting: int

    @property
    def total(self) -> int:
        return self.read + self.waiting


def progress(actor: Actor) -> IndexingProgress:
    return IndexingProgress(IndexedMessage.objects.filter(index__person=actor.person).count(), waiting(actor).count())


def waiting(actor: Actor) -> QuerySet[Message]:
    return Message.objects.filter(person=actor.person, to_index=True)


def due() -> QuerySet[Memory]:
    """Return who needs indexing. Messages wait while the plan lacks search, so a change of plan needs no extra step."""
    has_waiting = Exists(Message.objects.filter(person=OuterRef("pk"), to_index=True))
    has_index = Exists(SearchIndex.objects.filter(person=OuterRef("pk")))
    return Memory.objects.filter(
        has_waiting | ~has_index, search_past_chats=True, person__plan__includes_past_chats=True
    )


def run(actor: Actor) -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    while read_batch(actor) and time.monotonic() < deadline:
        pass


def read_batch(actor: Actor, newest_first: bool = True) -> bool:
    """Index one batch, and return whether there was any work. The slow part runs before the lock is taken."""
    if not due().filter(pk=actor.person.pk).exists():
        return False
    index = SearchIndex.objects.filter(person=actor.person).first()
    if index is None:
        start(actor)
        return True
    numbers = waiting(actor).order_by("-number" if newest_first else "number").values_list("number", flat=True)
    actor.person.keyring  # noqa: B018  (a key that cannot be opened fails the job, and no message is given up on)
    judge, deadline = cache(titles.judge), time.monotonic() + BATCH_SECONDS
    read: dict[int, IndexEntry | None] = {}
    for number in numbers[:BATCH]:
        read[number] = None
        for message in readable(Message.objects.select_related("chat").filter(pk=number)):
            message.person = message.chat.person = actor.person
            try:
                read[number] = entries.read(message, judge(message.chat), index.embedding_model)
            except Unreadable:
                log.exception("Message %s is damaged, and cannot be searched.", message.id)
        if time.monotonic() > deadline:
            break
    _store(actor, index, read)
    return True


@transaction.atomic
def _store(actor: Actor, index: SearchIndex, read: dict[int, IndexEntry | None]) -> None:
    lock(actor, "notes_key")
    # The index is gone if consent was withdrawn, all memory was deleted or the model changed in the meantime.
    if SearchIndex.objects.filter(pk=index.pk).update(revision=F("revision") + 1):
        rows = waiting(actor).filter(pk__in=read)
        wanted = rows.filter(_searchable(), ~Exists(IndexedMessage.objects.filter(message=OuterRef("pk"))))
        numbers = list(wanted.values_list("pk", flat=True))
        wanted.exclude(drop_at=None).update(drop_at=None)
        IndexedMessage.objects.bulk_create(
            IndexedMessage(index=index, message_id=number, sealed=entries.seal(index, entry))
            for number in numbers
            if (entry := read[number])
        )
        rows.update(to_index=False)


def _searchable() -> Q:
    is_kept = Q(drop_at=None) | Q(drop_at__gt=timezone.now())
    return is_kept & Q(off_record=False, role__in=SEARCHED_ROLES) & ~Q(sealed_content=b"")


def queue_all(actor: Actor, **_: Any) -> None:
    """Queue all searchable messages. Other apps' text that is still stored is now kept for search."""
    messages = Message.objects.filter(_searchable(), chat__person=actor.person, chat__temporary=False)
    messages.filter(Q(to_index=False) | Q(drop_at__isnull=False)).update(to_index=True, drop_at=None)


@transaction.atomic
def start(actor: Actor) -> None:
    memory = lock(actor, "notes_key")
    if memory.search_past_chats and not SearchIndex.objects.filter(person=actor.person).exists():
        SearchIndex.objects.create(person=actor.person, embedding_model=memory.embedding_model)
        queue_all(actor)  # Queue again, for any message that was being saved when consent was given.


def remove(actor: Actor, **_: Any) -> None:
    """Delete the index along with its key."""
    secure_delete.delete(SearchIndex.objects.filter(person=actor.person).only("person"), DeletionReason.ERASURE)
    waiting(actor).update(to_index=False)


def rebuild(actor: Actor, **_: Any) -> None:
    remove(actor)
    start(actor)


def chats_changed(actor: Actor, **_: Any) -> None:
    if SearchIndex.objects.filter(person=actor.person).update(revision=F("revision") + 1, shelvings=F("shelvings") + 1):
        transaction.on_commit(lambda: index_cache.refresh(actor.person.pk), robust=True)


def queued_without_consent() -> QuerySet[Memory]:
    """Return the memories with a message that was being saved when consent to search was withdrawn."""
    has_waiting = Exists(Message.objects.filter(person=OuterRef("pk"), to_index=True))
    return Memory.objects.filter(has_waiting, search_past_chats=False)


@transaction.atomic
def clear_queued_without_consent(actor: Actor) -> None:
    if not lock(actor, "notes_key").search_past_chats:
        remove(actor)
        retention.drop_text_kept_for_search(actor)


def export(actor: Actor) -> dict[str, int]:
    """Export only a count, because the index holds nothing that is not in the chats."""
    return {"indexed_messages": progress(actor).read}
