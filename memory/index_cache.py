"""Keeps the indexes of the people who are active."""

from uuid import UUID

from core.person_cache import PersonCache
from memory.models import Memory
from memory.note_index import NoteIndex

LIFETIME = 3600  # seconds after its last change

_cache: PersonCache[NoteIndex] = PersonCache(LIFETIME)


def of(memory: Memory) -> NoteIndex:
    """The index, at least as new as this copy of the row. Never call it after a write in the same transaction."""
    index = _cache.get(memory.pk)
    if index is None or index.erasures != memory.erasures:
        index = NoteIndex(memory.embedding_model, memory.erasures)
    if index.catch_up(memory):
        _cache.put(memory.pk, index)
    return index


def drop(person_id: UUID) -> None:
    _cache.drop(person_id)
