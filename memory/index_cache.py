"""Caches the note indexes of active people."""

from uuid import UUID

from core.person_cache import PersonCache
from core.sql import find_row
from memory.models import Memory
from memory.note_index import NoteIndex

LIFETIME = 3600  # An index expires this many seconds after its last change.


def _holds_deleted(person_id: UUID, index: NoteIndex) -> bool:
    memory = find_row(Memory, pk=person_id, defer=("notes_key",))
    return memory is None or (memory.erasures, memory.removals) != (index.erasures, index.removals)


_cache: PersonCache[NoteIndex] = PersonCache(LIFETIME, _holds_deleted)


def of(memory: Memory) -> NoteIndex:
    """Return an index that is at least as new as `memory`. Never call this after a write in the same transaction."""
    index = _cache.get(memory.pk)
    if index is None or index.erasures != memory.erasures:
        index = NoteIndex(memory.embedding_model, memory.erasures)
    if index.catch_up(memory):
        _cache.put(memory.pk, index)
    return index


def warm(person_id: UUID) -> None:
    """Load the index if this process has none, so that a write need not do that while it holds the lock."""
    if _cache.get(person_id) is None and (memory := find_row(Memory, pk=person_id)):
        of(memory)


def drop(person_id: UUID) -> None:
    _cache.drop(person_id)
