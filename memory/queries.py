"""Reads notes for the person. Notes for a model go through `memory.recall`."""

from dataclasses import replace
from uuid import UUID

from django.db.models import QuerySet

from accounts.actor import Actor
from core.exceptions import NotFound
from core.sql import get_row
from language.ranking import Query
from memory import index_cache, scope
from memory.models import Memory, Note
from memory.note_index import NoteIndex
from memory.records import DecryptedNote, Wording
from projects.models import Project


def memory_of(actor: Actor) -> Memory:
    return get_row(Memory, actor.person.pk)


def find_in(index: NoteIndex, actor: Actor, memory: Memory, note_id: UUID) -> DecryptedNote:
    note = index.note(scope.for_managing(memory, actor), note_id)
    if note is None:
        raise NotFound("note")
    return note


def get(actor: Actor, note_id: UUID) -> DecryptedNote:
    memory = memory_of(actor)
    return with_uses(memory, [find_in(index_cache.of(memory), actor, memory, note_id)])[0]


def history(actor: Actor, note_id: UUID) -> list[Wording]:
    """Return a note's wordings, the current one first. A move does not change the wording, so it is not listed."""
    memory = memory_of(actor)
    index = index_cache.of(memory)
    wordings = index.history(find_in(index, actor, memory, note_id).id)
    wordings = [wording for wording in wordings if actor.project_id in (None, wording.place)]
    older = [*(wording.text for wording in wordings[1:]), None]
    return [wording for wording, before in zip(wordings, older, strict=True) if wording.text != before]


def listing(actor: Actor, memory: Memory, words: str = "", rows: QuerySet[Note] | None = None) -> list[DecryptedNote]:
    """Return the actor's notes, newest first, or best match first for a search. `rows` filters them."""
    index, view = index_cache.of(memory), scope.for_managing(memory, actor)
    if words.strip():
        notes = index.search(view, Query(words.strip()))
    else:
        notes = sorted((wording.note for wording in index.wordings(view)), key=lambda note: -note.sequence)
    if rows is not None:
        wanted = set(rows.values_list("sequence", flat=True))
        notes = [note for note in notes if note.sequence in wanted]
    return notes


def with_uses(memory: Memory, notes: list[DecryptedNote]) -> list[DecryptedNote]:
    """Add the current use counts. The index does not track them, because a use does not change a note."""
    uses = dict(memory.notes.filter(pk__in=[note.id for note in notes if note.learned]).values_list("pk", "uses"))
    return [replace(note, uses=uses[note.id]) if note.id in uses else note for note in notes]


def count_in(actor: Actor, project: Project) -> int:
    return scope.rows(actor, memory_of(actor)).filter(project=project).count()


def oldest_first(actor: Actor) -> list[DecryptedNote]:
    return listing(actor, memory_of(actor))[::-1]
