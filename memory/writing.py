"""The one write path. Each write passes, in order: the switches, length, secrets, sensitive topics, the same subject
and the limit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from types import EllipsisType
from uuid import UUID

from django.utils import timezone

from accounts.actor import Actor
from accounts.errors import NotFound
from memory import queries, scope, undo
from memory.change import Change, Origin, changing
from memory.checks import Checked
from memory.models import Note
from memory.policy import ChatSwitches, Use
from memory.records import OpenNote
from memory.scope import Place
from memory.text.subject import Relation, relate
from projects import queries as projects

NEIGHBOURS = 8  # how many of the nearest notes are checked for the same subject


class Outcome(StrEnum):
    ADDED = "added"
    ALREADY_KEPT = "already_kept"
    REWORDED = "reworded"  # a note on the same subject took the text as its new wording
    CHANGED = "changed"


@dataclass(frozen=True)
class Saved:
    note: OpenNote
    outcome: Outcome
    undo: str
    replaced: str | None = None  # the wording that a note on the same subject had


def add(
    actor: Actor,
    text: str,
    *,
    kind: str | None = None,
    pinned: bool = False,
    project: UUID | None = None,
    keep_anyway: bool = False,
    origin: Origin | None = None,
    chat: Callable[[], ChatSwitches] | None = None,
) -> Saved:
    """Save a text as a note. `chat` fetches the switches of the chat that it came from, once the lock is held."""
    place = _place(actor, project)
    origin = origin or Origin.of(actor)
    learning = origin.confidence is not None
    checked = Checked(text, keep_anyway)
    replaced = None
    with changing(actor) as change:
        change.switches.require(Use.SAVE, chat() if chat else None)
        checked.require(change.memory)
        twin, relation = _same_subject(change, checked, place)
        may_rewrite = twin and (not learning or (twin.learned and not twin.pinned))
        if twin and relation is Relation.RESTATES and (twin.text == checked.text or not may_rewrite):
            outcome, note = Outcome.ALREADY_KEPT, change.fetch(twin.id)
            note.kind, note.pinned, note.written_at = kind or note.kind, note.pinned or pinned, timezone.now()
            note.confidence = _surer(note.confidence, origin.confidence)
            change.save(note)
        elif twin and may_rewrite:
            outcome, note, replaced = Outcome.REWORDED, change.fetch(twin.id), twin.text
            change.set_origin(note, origin)
            if relation is Relation.RESTATES:
                note.confidence = _surer(twin.confidence, origin.confidence)
            note.kind, note.pinned, note.written_at = kind or checked.kind, note.pinned or pinned, timezone.now()
            note.edited = False
            change.save(note, checked)
        else:
            change.make_room()
            fields = {"kind": kind or checked.kind, "pinned": pinned, "contradicts": twin.id if twin else None}
            outcome, note = Outcome.ADDED, change.draft(checked, place, origin, **fields)
            change.insert([(note, checked)])
    return Saved(change.result(note.pk), outcome, undo.token(change), replaced)


def edit(
    actor: Actor,
    note_id: UUID,
    *,
    text: str | None = None,
    kind: str | None = None,
    pinned: bool | None = None,
    project: UUID | EllipsisType | None = ...,
    keep_anyway: bool = False,
) -> Saved:
    """Change a note's text, kind, pin or place. What is not given stays."""
    outcome, replaced = Outcome.CHANGED, None
    checked = None if text is None else Checked(text, keep_anyway)
    with changing(actor) as change:
        old = queries.find_in(change.index, actor, change.memory, note_id)
        if project is None:
            actor.require_whole_account()
        place = old.project if project is ... else _place(actor, project)
        change.switches.require(Use.EDIT)
        reworded = checked is not None and checked.text != old.text
        if not reworded:
            allowed = keep_anyway or change.index.history(old.id)[0].kept_anyway
            checked = Checked(old.text, allowed) if place != old.project else None
        note = change.fetch(old.id)
        if checked:
            checked.require(change.memory)
            if twin := _same_subject(change, checked, place, old)[0]:
                outcome, replaced = Outcome.REWORDED, twin.text
                note = _merge(change, note, into=change.fetch(twin.id))
        if checked and reworded:
            note.kind, note.written_at = checked.kind, timezone.now()
        if reworded or kind not in (None, old.kind):
            note.edited, note.confidence, note.contradicts = True, None, None
        note.kind, note.project_id = kind or note.kind, place
        note.pinned = note.pinned if pinned is None else pinned
        change.save(note, checked)
    return Saved(change.result(note.pk), outcome, undo.token(change), replaced)


def restore(actor: Actor, note_id: UUID, version: int, keep_anyway: bool = False) -> Saved:
    """Give a note one of its earlier wordings again."""
    wording = next((wording for wording in queries.history(actor, note_id) if wording.since == version), None)
    if wording is None:
        raise NotFound("wording")
    return edit(actor, note_id, text=wording.text, keep_anyway=keep_anyway or wording.kept_anyway)


def keep_both(actor: Actor, note_id: UUID) -> None:
    """Settle a learned note's conflict with another by leaving both as they are."""
    with changing(actor) as change:
        note = change.fetch(queries.find_in(change.index, actor, change.memory, note_id).id)
        note.contradicts = None
        change.save(note)


def delete(actor: Actor, note_id: UUID) -> tuple[OpenNote, str]:
    """Delete a note with all its wordings. Returns what it was, and the token that brings it back."""
    with changing(actor) as change:
        note = queries.find_in(change.index, actor, change.memory, note_id)
        change.delete(note.id)
    return note, undo.token(change)


def _place(actor: Actor, project_id: UUID | None) -> Place:
    project = projects.resolve(actor, project_id)
    return project.pk if project else None


def _same_subject(
    change: Change, checked: Checked, place: Place, edited: OpenNote | None = None
) -> tuple[OpenNote | None, Relation]:
    """The note in this place that the text restates or overturns."""
    view = scope.only(change.memory, place)
    for note in change.index.repeated(view, place, checked.text):
        if not (edited and note.id == edited.id):
            return note, Relation.RESTATES
    for wording, cosine in change.index.nearest(view, checked.query, NEIGHBOURS):
        if edited and wording.note.id == edited.id:
            continue
        relation = relate(wording.text, checked.text, cosine)
        # Two notes that the person already kept side by side stay two when one of them is edited.
        stood_beside = edited and edited.project == place and relate(wording.text, edited.text, cosine) is relation
        if relation is not Relation.DISTINCT and not stood_beside:
            return wording.note, relation
    return None, Relation.DISTINCT


def _merge(change: Change, note: Note, into: Note) -> Note:
    """Make two notes one, which keeps the history of both."""
    note.versions.update(note=into)
    into.kind, into.pinned, into.edited = note.kind, into.pinned or note.pinned, note.edited
    into.written_at = max(into.written_at, note.written_at)
    into.confidence = _surer(into.confidence, note.confidence)
    change.remove(note)
    return into


def _surer(one: float | None, other: float | None) -> float | None:
    """The confidence of a note that was said twice. Once the person has written it, it is no longer a learned one."""
    return None if one is None or other is None else 1 - (1 - one) * (1 - other)
