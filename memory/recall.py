"""Chooses the notes that a model is given."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import F

from accounts.actor import Actor
from language import packing
from language.ranking import Query
from memory import index_cache, scope
from memory.models import Memory
from memory.note_index import NoteIndex
from memory.policy import ChatSwitches, LanguageModel, Reason, Switches, Use
from memory.records import DecryptedNote, Wording
from memory.scope import NoteScope
from projects.models import Project

CANDIDATES = 20  # This is more than are recalled, because a long note may not fit.


@dataclass(frozen=True)
class RecallResult:
    results: list[DecryptedNote]
    withheld: Reason | None = None


def recall(
    switches: Switches,
    query: str,
    model: LanguageModel,
    project: Project | None,
    limit: int,
    chat: ChatSwitches | None = None,
) -> RecallResult:
    """Return the notes that best fit a query, outside any chat."""
    if reason := switches.blocked(Use.SEND, chat, model):
        return RecallResult([], reason)
    view = scope.for_reading(switches.memory, project)
    return RecallResult([wording.note for wording in index_cache.of(switches.memory).ranked(view, Query(query), limit)])


def choose_standing(
    index: NoteIndex, view: NoteScope, room: int, query: Query, earlier: list[Wording]
) -> list[Wording]:
    """Choose the notes for the start of a chat's prompt.

    If the room has shrunk, the `earlier` ones keep their order.
    """
    first = index.leading(view)
    leading = {wording.since for wording in first}
    others = [wording for wording in earlier if wording.since not in leading]
    others += index.ranked(view, query, packing.more_than_fit(room), without=first + others)
    return packing.standing(room, first, others)


def choose_recalled(
    index: NoteIndex, view: NoteScope, room: int, query: Query, standing: list[Wording]
) -> list[Wording]:
    return packing.recalled(room, standing, index.ranked(view, query, CANDIDATES, without=standing))


def count_uses(memory: Memory, notes: list[DecryptedNote]) -> None:
    """Count a use of each learned note. The counts decide which is dropped at the limit, and other notes never are."""
    if learned := [note.id for note in notes if note.learned]:
        memory.notes.filter(pk__in=learned).update(uses=F("uses") + 1)


def to_forget(actor: Actor, memory: Memory, description: str, project: Project | None) -> list[DecryptedNote]:
    """Return the notes that "Forget …" may mean, among those that this chat reads and the actor may delete."""
    view = scope.for_managing(memory, actor) if actor.project_id else scope.for_reading(memory, project)
    return index_cache.of(memory).described(view, Query(description), limit=10)


def ids(wordings: list[Wording]) -> list[UUID]:
    return list(dict.fromkeys(wording.note.id for wording in wordings))
