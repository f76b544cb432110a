"""Caches decrypted indexes in this process, with limits on their size and lifetime."""

import threading
from typing import Generic, Protocol, TypeVar
from uuid import UUID

from cachetools import TTLCache
from django.conf import settings

SWEEP = 60  # Expired entries are removed at this interval, in seconds.


class Sized(Protocol):
    @property
    def size(self) -> int: ...


Cached = TypeVar("Cached", bound=Sized)


class PersonCache(Generic[Cached]):
    """Holds one entry per person. An entry that exceeds the size limit is kept, and evicts all others."""

    def __init__(self, lifetime: float) -> None:
        most = settings.INDEX_CACHE_BYTES
        self._entries: TTLCache[UUID, Cached] = TTLCache(most, lifetime, getsizeof=lambda entry: min(entry.size, most))
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    def get(self, person_id: UUID) -> Cached | None:
        with self._lock:
            return self._entries.get(person_id)

    def put(self, person_id: UUID, entry: Cached) -> None:
        """Store an entry. Call this again after the entry has grown."""
        with self._lock:
            self._entries[person_id] = entry
            if self._timer is None:
                self._sweep_later()

    def drop(self, person_id: UUID) -> None:
        with self._lock:
            self._entries.pop(person_id, None)

    def _sweep(self) -> None:
        """Remove expired entries.

        Data that another process deleted must leave this one too, even if no request comes.
        """
        with self._lock:
            self._entries.expire()
            self._timer = None
            if self._entries:
                self._sweep_later()

    def _sweep_later(self) -> None:
        self._timer = threading.Timer(SWEEP, self._sweep)
        self._timer.daemon = True
        self._timer.start()
