"""Keeps the indexes of the people who are active, within a bound on their size."""

import threading
from uuid import UUID

from cachetools import TTLCache
from django.conf import settings

from memory.index import NoteIndex
from memory.models import Memory

LIFETIME = 3600  # seconds after its last change

_lock = threading.Lock()
_cache: TTLCache[UUID, tuple[int, NoteIndex]] = TTLCache(
    settings.INDEX_CACHE_BYTES, LIFETIME, getsizeof=lambda entry: min(entry[1].size, settings.INDEX_CACHE_BYTES)
)


def of(memory: Memory) -> NoteIndex:
    """The index, at least as new as this copy of the row. Never call it after a write in the same transaction."""
    with _lock:
        erasures, index = _cache.get(memory.pk, (None, None))
    if index is None or erasures != memory.erasures:
        index = NoteIndex()
    if index.catch_up(memory):
        with _lock:
            _cache[memory.pk] = (memory.erasures, index)
    return index


def drop(person_id: UUID) -> None:
    with _lock:
        _cache.pop(person_id, None)
