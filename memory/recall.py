"""Chooses the notes that a model is given."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import F

from accounts.actor import Actor
from memory import indexes, scope
from memory.index import NoteIndex
from memory.models import Memory
from memory.policy import ChatSwitches, Model, Reason, Switches, Use
from memory.records import OpenNote, Wording
from memory.scope import View
from memory.text import packing
from memory.text.ranking import Query
from projects.models import Project

CANDIDATES = 20  # more than are recalled, since a long one may not fit


@dataclass(frozen=True)
class Recall:
    results: list[OpenNote]
    withheld: Reason | None = None


def recall(
    switches: Switches, query: str, model: Model, project: Project | None, limit: int, chat: ChatSwitches | None = None
) -> Recall:
    """The notes that best fit a query, outside any chat."""
    if reason := switches.blocked(Use.SEND, chat, model):
        return Recall([], reason)
    view = scope.for_reading(switches.memory, project)
    return Recall([wording.note for wording in indexes.of(switches.memory).ranked(view, Query(query), limit)])


def choose_standing(index: NoteIndex, view: View, room: int, query: Query, earlier: list[Wording]) -> list[Wording]:
    """Pack the start of a chat's prompt. When the room has shrunk, the `earlier` choice keeps its order."""
    first = index.leading(view)
    leading = {wording.since for wording in first}
    others = [wording for wording in earlier if wording.since not in leading]
    others += index.ranked(view, query, packing.more_than_fit(room), without=first + others)
    return packing.standing(room, first, others)


def choose_recalled(index: NoteIndex, view: View, room: int, query: Query, standing: list[Wording]) -> list[Wording]:
    return packing.recalled(room, standing, index.ranked(view, query, CANDIDATES, without=standing))


def count_uses(memory: Memory, notes: list[OpenNote]) -> None:
    """Uses decide which learned note makes room at the limit. Other notes never do, so theirs are not counted."""
    if learned := [note.id for note in notes if note.learned]:
        memory.notes.filter(pk__in=learned).update(uses=F("uses") + 1)


def to_forget(actor: Actor, memory: Memory, description: str, project: Project | None) -> list[OpenNote]:
    """The notes that "Forget …" may mean, of those that this chat reads and the actor may delete."""
    view = scope.for_managing(memory, actor) if actor.project_id else scope.for_reading(memory, project)
    return indexes.of(memory).described(view, Query(description), limit=10)


def ids(wordings: list[Wording]) -> list[UUID]:
    return list(dict.fromkeys(wording.note.id for wording in wordings))
