"""Caches decrypted indexes of past chats in this process. The database cannot search encrypted data."""

import logging
import threading
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cache
from uuid import UUID

import numpy as np
from django.db import transaction

from chats.models import Chat
from core.exceptions import Unreadable
from core.person_cache import PersonCache
from language import caches, custom_models
from memory.scope import Place
from search import entries
from search.engine.index import HistoryIndex, Hit
from search.engine.known_secrets import KnownSecrets
from search.engine.tables import DigestRow
from search.models import SearchIndex

LIFETIME = 900  # An index expires this many seconds after its last use.
# This many digests are decrypted at a time. With more, the process keeps much of the memory that loading took.
CHUNK = 2_000
FEW_CHATS = 100
ARCHIVE = 0  # Archived chats go on this shelf, which no search reads.

log = logging.getLogger(__name__)


class CachedSearchIndex:
    def __init__(self, stored: SearchIndex) -> None:
        self.id, self._model = stored.pk, stored.embedding_model
        self.size = 0
        self._lock = threading.Lock()
        self._revision = self.shelvings = self._last_digest = -1
        self._index, self._secrets = HistoryIndex(), KnownSecrets()
        self._held = np.zeros((0, 2), np.int64)  # Each row holds a digest's number and its message's number.
        self._shelves: dict[Place, int] = {}

    def catch_up(self, stored: SearchIndex) -> None:
        """Load the changes that any process has made since the last use."""
        with self._lock:
            if stored.revision <= self._revision:
                return
            while self._read_chunk(stored) == CHUNK:
                pass
            self._assign_shelves(stored)
            self._remove_deleted_messages(stored)
            self._revision, self.shelvings, self.size = stored.revision, stored.shelvings, self._index.size

    def search(
        self, query: str, places: Collection[Place] | None, without: UUID | None, now: datetime, sensitive: bool
    ) -> list[Hit]:
        embed = custom_models.embedding(self._model)
        with self._lock:
            shelves = [shelf for place, shelf in self._shelves.items() if places is None or place in places]
            return self._index.search(
                query, embed, shelves=shelves, without=without, now=now, include_sensitive=sensitive
            )

    def masked(self, text: str, chat: UUID) -> str:
        with self._lock:
            return self._secrets.masked(text, chat)

    def _read_chunk(self, stored: SearchIndex) -> int:
        """Digests are stored under a lock, so each has a higher number than all that were committed before it."""
        rows = list(stored.entries.filter(pk__gt=self._last_digest).order_by("pk").values_list("pk", "sealed")[:CHUNK])
        if rows:
            read = dict(self._decrypted(stored, rows))
            if read:
                self._index.add(list(read.values()))
            numbers = np.array([(pk, read[pk][0] if pk in read else -1) for pk, _ in rows])
            self._held = np.concatenate([self._held, numbers])
            self._last_digest = rows[-1][0]
        return len(rows)

    def _assign_shelves(self, stored: SearchIndex) -> None:
        """Put each chat on its place's shelf.

        Unless chats were archived or deleted, only the new ones are looked up.
        """
        rows, chats = Chat.objects.filter(person=stored.person_id), set(self._index.unshelved)
        if stored.shelvings != self.shelvings or len(chats) > FEW_CHATS:
            chats = self._index.chats
        else:
            rows = rows.filter(pk__in=chats)
        shelves = {
            chat: ARCHIVE if archived else self._shelves.setdefault(place, len(self._shelves) + 1)
            for chat, place, archived in rows.values_list("pk", "project", "archived")
        }
        self._index.shelve(shelves)
        if gone := chats - shelves.keys():
            self._index.remove_chats(gone)
            self._secrets.remove_chats(gone)
            caches.forget_words()

    def _remove_deleted_messages(self, stored: SearchIndex) -> None:
        """Remove the messages that were deleted, such as an answer that was regenerated."""
        digests = stored.entries.filter(pk__lte=self._last_digest)
        if digests.count() < len(self._held):
            alive = np.isin(self._held[:, 0], list(digests.values_list("pk", flat=True)))
            self._index.remove_messages(self._held[~alive, 1])
            self._held = self._held[alive]

    def _decrypted(
        self, stored: SearchIndex, rows: list[tuple[int, bytes | memoryview]]
    ) -> Iterator[tuple[int, DigestRow]]:
        chat_id = cache(lambda raw: UUID(bytes=raw))
        for pk, sealed in rows:
            try:
                entry = entries.unseal(stored, sealed)
            except Unreadable:
                log.error("Entry %s of a search index is damaged, and is left out. Run `remembrancer doctor`.", pk)
                continue
            if entry.secret_marks:
                self._secrets.add(chat_id(entry.chat), entry.secret_marks)
            yield pk, (entry.message, chat_id(entry.chat), entry.time, entry.digest)


def _holds_deleted(person_id: UUID, index: CachedSearchIndex) -> bool:
    return not SearchIndex.objects.filter(pk=index.id, shelvings=index.shelvings).exists()


_cache: PersonCache[CachedSearchIndex] = PersonCache(LIFETIME, _holds_deleted)


def of(stored: SearchIndex) -> CachedSearchIndex:
    """Return an index that is at least as new as `stored`."""
    index = _cache.get(stored.person_id)
    if index is None or index.id != stored.pk:
        index = CachedSearchIndex(stored)
        _cache.put(stored.person_id, index)  # Cache it before loading, so that a second search waits for this load.
    index.catch_up(stored)
    _cache.put(stored.person_id, index)
    return index


def refresh(person_id: UUID) -> None:
    """Update a cached index, so that a deleted chat leaves this process now and not at the next search."""
    if _cache.get(person_id) and (stored := SearchIndex.objects.filter(person=person_id).first()):
        of(stored)


def drop(instance: SearchIndex, **_: object) -> None:
    transaction.on_commit(lambda: _cache.drop(instance.person_id))
