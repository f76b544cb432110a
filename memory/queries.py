"""Reading notes for the person. What a model gets goes through `memory.recall`."""

from dataclasses import replace
from uuid import UUID

from django.db.models import QuerySet

from accounts.actor import Actor
from accounts.errors import NotFound
from accounts.prepared import by_key
from memory import indexes, scope
from memory.index import NoteIndex
from memory.models import Memory, Note
from memory.records import OpenNote, Wording
from memory.text.ranking import Query
from projects.models import Project


def memory_of(actor: Actor) -> Memory:
    return by_key(Memory, actor.person.pk)


def find_in(index: NoteIndex, actor: Actor, memory: Memory, note_id: UUID) -> OpenNote:
    note = index.note(scope.for_managing(memory, actor), note_id)
    if note is None:
        raise NotFound("note")
    return note


def get(actor: Actor, note_id: UUID) -> OpenNote:
    memory = memory_of(actor)
    return with_uses(memory, [find_in(indexes.of(memory), actor, memory, note_id)])[0]


def history(actor: Actor, note_id: UUID) -> list[Wording]:
    """A note's wordings, the present one first. A move leaves the wording as it was, so it is not listed."""
    memory = memory_of(actor)
    index = indexes.of(memory)
    wordings = index.history(find_in(index, actor, memory, note_id).id)
    wordings = [wording for wording in wordings if actor.project_id in (None, wording.place)]
    older = [*(wording.text for wording in wordings[1:]), None]
    return [wording for wording, before in zip(wordings, older, strict=True) if wording.text != before]


def listing(actor: Actor, memory: Memory, words: str = "", rows: QuerySet[Note] | None = None) -> list[OpenNote]:
    """The actor's notes, newest first, or with search words best first. `rows` narrows them."""
    index, view = indexes.of(memory), scope.for_managing(memory, actor)
    if words.strip():
        notes = index.search(view, Query(words.strip()))
    else:
        notes = sorted((wording.note for wording in index.wordings(view)), key=lambda note: -note.sequence)
    if rows is not None:
        wanted = set(rows.values_list("sequence", flat=True))
        notes = [note for note in notes if note.sequence in wanted]
    return notes


def with_uses(memory: Memory, notes: list[OpenNote]) -> list[OpenNote]:
    """A use is no change to a note, so the index does not follow the counts."""
    uses = dict(memory.notes.filter(pk__in=[note.id for note in notes if note.learned]).values_list("pk", "uses"))
    return [replace(note, uses=uses[note.id]) if note.id in uses else note for note in notes]


def count_in(actor: Actor, project: Project) -> int:
    return scope.rows(actor, memory_of(actor)).filter(project=project).count()
