"""Caches decrypted indexes in this process, with limits on their size and lifetime."""

import logging
import threading
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar
from uuid import UUID

from cachetools import TTLCache
from django.conf import settings
from django.db import connections

SWEEP = 60  # Expired entries are removed at this interval, in seconds.

log = logging.getLogger(__name__)


class Sized(Protocol):
    @property
    def size(self) -> int: ...


Cached = TypeVar("Cached", bound=Sized)


class PersonCache(Generic[Cached]):
    """Holds one entry per person. An entry that exceeds the size limit is kept, and evicts all others."""

    def __init__(self, lifetime: float, holds_deleted: Callable[[UUID, Cached], bool]) -> None:
        self._holds_deleted = holds_deleted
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
        """Remove what has expired, and what another process has deleted, even if no request comes."""
        with self._lock:
            self._entries.expire()
            entries = list(self._entries.items())
        try:
            for person_id, entry in entries:
                if self._holds_deleted(person_id, entry):
                    self.drop(person_id)
        except Exception:  # The next sweep tries again, and the lifetime holds meanwhile.
            log.warning("Cached indexes could not be compared with the database.")
        finally:
            connections.close_all()
        with self._lock:
            self._timer = None
            if self._entries:
                self._sweep_later()

    def _sweep_later(self) -> None:
        self._timer = threading.Timer(SWEEP, self._sweep)
        self._timer.daemon = True
        self._timer.start()
