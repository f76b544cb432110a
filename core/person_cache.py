"""Keeps opened indexes in this process, within a bound on their size and on their life."""

import threading
from typing import Generic, Protocol, TypeVar
from uuid import UUID

from cachetools import TTLCache
from django.conf import settings

SWEEP = 60  # seconds between looks for entries whose time is up


class Sized(Protocol):
    @property
    def size(self) -> int: ...


Cached = TypeVar("Cached", bound=Sized)


class PersonCache(Generic[Cached]):
    """An entry for each person. One that is larger than the bound is kept alone."""

    def __init__(self, lifetime: float) -> None:
        most = settings.INDEX_CACHE_BYTES
        self._entries: TTLCache[UUID, Cached] = TTLCache(most, lifetime, getsizeof=lambda entry: min(entry.size, most))
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    def get(self, person_id: UUID) -> Cached | None:
        with self._lock:
            return self._entries.get(person_id)

    def put(self, person_id: UUID, entry: Cached) -> None:
        """Also after the entry has grown."""
        with self._lock:
            self._entries[person_id] = entry
            if self._timer is None:
                self._sweep_later()

    def drop(self, person_id: UUID) -> None:
        with self._lock:
            self._entries.pop(person_id, None)

    def _sweep(self) -> None:
        """What another process has deleted must leave this one too, even if no request ever comes again."""
        with self._lock:
            self._entries.expire()
            self._timer = None
            if self._entries:
                self._sweep_later()

    def _sweep_later(self) -> None:
        self._timer = threading.Timer(SWEEP, self._sweep)
        self._timer.daemon = True
        self._timer.start()
