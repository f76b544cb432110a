"""The one write path. Each write passes, in order: the switches, length, secrets, sensitive topics, the same subject
and the limit.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from types import EllipsisType
from uuid import UUID

from django.urls import reverse
from django.utils import timezone

from accounts import installation
from accounts.actor import Actor
from core.exceptions import Forbidden, NotFound
from language.directives import is_directive
from language.subject import Relation
from language.tidy import MAX_NOTE
from memory import queries, scope, undo
from memory.change import NoteChange, Origin, changing
from memory.models import Kind, Note, Source
from memory.note_index import NoteIndex
from memory.policy import ChatSwitches, Use
from memory.records import DecryptedNote
from memory.same_subject import combined_confidence, find_match, merge
from memory.scope import Place
from memory.validation import CheckedText
from projects import queries as projects


class Outcome(StrEnum):
    ADDED = "added"
    ALREADY_KEPT = "already_kept"
    REWORDED = "reworded"  # A note on the same subject took the text as its new wording.
    CHANGED = "changed"


@dataclass(frozen=True)
class Saved:
    note: DecryptedNote
    outcome: Outcome
    undo: str
    replaced: str | None = None  # This is the old wording of the note on the same subject.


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
    cues: str = "",
    replaces: UUID | None = None,
) -> Saved:
    """Save a text as a note.

    `chat` fetches the switches of the chat that it came from, once the lock is held. `replaces` is the note that a
    learning model says the text overturns.
    """
    place = _place(actor, project)
    origin = origin or Origin.of(actor)
    checked = CheckedText(text, keep_anyway and not origin.is_agent, cues)
    awaiting, replaced = origin.is_agent and _is_directive(checked), None
    if origin.is_agent:  # Something that the agent read may have planted this text.
        kind, pinned = Kind.INSTRUCTION if awaiting else None, False
    with changing(actor) as change:
        change.switches.require(Use.SAVE, chat() if chat else None)
        checked.require(change.memory)
        matched, relation = find_match(change.index, change.memory, checked, place)
        restates = relation is Relation.RESTATES
        if replaces and not restates:
            matched = change.index.note(scope.only(change.memory, place), replaces) or matched
        may_rewrite = matched and _may_rewrite(change.index, matched, origin, restates, awaiting)
        if matched and restates and _adds_nothing(matched, origin, bool(may_rewrite)):
            outcome, note_id = Outcome.ALREADY_KEPT, matched.id
        elif (
            matched
            and restates
            and ((matched.text == checked.text and matched.awaiting == awaiting) or not may_rewrite)
        ):
            outcome, note_id, note = Outcome.ALREADY_KEPT, matched.id, change.fetch(matched.id)
            note.kind, note.pinned, note.written_at = kind or note.kind, note.pinned or pinned, timezone.now()
            note.confidence = combined_confidence(note.confidence, origin.confidence)
            if matched.source == Source.AGENT and may_rewrite:
                change.set_origin(note, origin)
            change.save(note)
        elif matched and may_rewrite:
            outcome, note_id, note, replaced = Outcome.REWORDED, matched.id, change.fetch(matched.id), matched.text
            reword(change, note, checked, origin, kind, pinned, awaiting, matched.confidence if restates else 0)
        else:
            change.make_room()
            fields = {"kind": kind or checked.kind, "pinned": pinned, "contradicts": matched.id if matched else None}
            note = change.draft(checked, place, origin, **fields)
            outcome, note_id = Outcome.ADDED, note.pk
            change.insert([(note, checked)], awaiting)
    return Saved(change.result(note_id), outcome, undo.token(change), replaced)


def reword(
    change: NoteChange,
    note: Note,
    checked: CheckedText,
    origin: Origin,
    kind: str | None = None,
    pinned: bool = False,
    awaiting: bool = False,
    confidence: float | None = 0,
) -> None:
    """Give a fetched note a new text on the same subject. `confidence` carries over from the old wording."""
    change.set_origin(note, origin)
    note.confidence = combined_confidence(confidence, origin.confidence) if confidence else origin.confidence
    note.kind, note.pinned, note.written_at = kind or checked.kind, note.pinned or pinned, timezone.now()
    note.edited = False
    change.save(note, checked, awaiting)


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
    """Change a note's text, kind, pin or place. Omitted fields stay as they are."""
    outcome, replaced = Outcome.CHANGED, None
    checked = None if text is None else CheckedText(text, keep_anyway)
    with changing(actor) as change:
        old = queries.find_in(change.index, actor, change.memory, note_id)
        if project is None:
            actor.require_whole_account()
        place = old.project if project is ... else _place(actor, project)
        change.switches.require(Use.EDIT)
        reworded = checked is not None and checked.text != old.text
        if not reworded:
            checked = current_text(change.index, old, keep_anyway) if place != old.project else None
        awaiting = old.awaiting and not reworded  # Moving or pinning a note does not approve it.
        matched = None
        if checked:
            checked.require(change.memory)
            matched = None if awaiting else find_match(change.index, change.memory, checked, place, old)[0]
        if matched:
            outcome, replaced = Outcome.REWORDED, matched.text
        note = revise(change, old, checked, place, matched, kind, pinned, awaiting)
    return Saved(change.result(note.pk), outcome, undo.token(change), replaced)


def revise(
    change: NoteChange,
    old: DecryptedNote,
    checked: CheckedText | None,
    place: Place,
    matched: DecryptedNote | None,
    kind: str | None = None,
    pinned: bool | None = None,
    awaiting: bool = False,
) -> Note:
    """Store an edit that has passed the checks. `checked` is None if neither the text nor the place changes."""
    note = change.fetch(old.id)
    if matched:
        note = merge(change, note, into=change.fetch(matched.id))
    reworded = checked is not None and checked.text != old.text
    if checked and reworded:
        note.kind, note.written_at = checked.kind, timezone.now()
    if reworded or kind not in (None, old.kind):
        note.edited, note.confidence, note.contradicts = True, None, None
    note.kind, note.project_id = kind or note.kind, place
    note.pinned = note.pinned if pinned is None else pinned
    change.save(note, checked, awaiting)
    return note


def approve(actor: Actor, note_id: UUID) -> Saved:
    """Approve an agent's instruction, so that models get it."""
    with changing(actor) as change:
        old = queries.find_in(change.index, actor, change.memory, note_id)
        change.switches.require(Use.EDIT)
        if old.awaiting:
            checked = current_text(change.index, old)
            checked.require(change.memory)
            change.save(change.fetch(old.id), checked)
    return Saved(change.result(old.id), Outcome.CHANGED, undo.token(change))


def restore(actor: Actor, note_id: UUID, version: int, keep_anyway: bool = False) -> Saved:
    """Give a note one of its earlier wordings again."""
    wording = next((wording for wording in queries.history(actor, note_id) if wording.since == version), None)
    if wording is None:
        raise NotFound("wording")
    return edit(actor, note_id, text=wording.text, keep_anyway=keep_anyway or wording.kept_anyway)


def keep_both(actor: Actor, note_id: UUID) -> None:
    """Resolve a learned note's conflict with another by keeping both."""
    with changing(actor) as change:
        note = change.fetch(queries.find_in(change.index, actor, change.memory, note_id).id)
        note.contradicts = None
        change.save(note)


def delete(actor: Actor, note_id: UUID, by_agent: bool = False) -> tuple[DecryptedNote, str]:
    """Delete a note with all its wordings. Returns the note and its undo token."""
    with changing(actor) as change:
        note = queries.find_in(change.index, actor, change.memory, note_id)
        if by_agent and not agent_may_change(change.index, note):
            raise Forbidden(f"Only the user can delete this note. They can do so at {forget_link([note.id])}")
        change.delete(note.id)
    return note, undo.token(change)


def forget_link(note_ids: Iterable[UUID]) -> str:
    """Return the address of the page on which the person can delete these notes."""
    return f"{installation.address()}{reverse('memory:page')}?forget={','.join(map(str, note_ids))}"


def current_text(index: NoteIndex, note: DecryptedNote, keep_anyway: bool = False) -> CheckedText:
    """Return the note's current text, checked for use in a new version."""
    wording = index.history(note.id)[0]
    return CheckedText(note.text, keep_anyway or wording.kept_anyway, wording.cues)


def agent_may_change(index: NoteIndex, note: DecryptedNote) -> bool:
    """An agent may reword or delete a note unless the person wrote, edited, imported, pinned or approved it."""
    if note.pinned or note.edited or not (note.learned or note.source == Source.AGENT):
        return False
    return note.awaiting or not any(wording.awaiting for wording in index.history(note.id))


def _is_directive(checked: CheckedText) -> bool:
    return 0 < len(checked.text) <= MAX_NOTE and is_directive(checked.text, checked.query.vector)


def _may_rewrite(index: NoteIndex, matched: DecryptedNote, origin: Origin, restates: bool, awaiting: bool) -> bool:
    if origin.is_agent:
        # An unapproved note must not replace an approved one, and an agent's rewording must not make a note look
        # approved.
        return agent_may_change(index, matched) and awaiting == matched.awaiting and not (restates and matched.learned)
    if origin.confidence is not None:
        return (matched.learned or (matched.awaiting and restates)) and not matched.pinned
    return True


def _adds_nothing(matched: DecryptedNote, origin: Origin, may_rewrite: bool) -> bool:
    """Return whether repeating a note leaves even its date and its confidence unchanged."""
    if origin.is_agent:
        return not may_rewrite
    return origin.confidence is not None and origin.message_id is not None and origin.message_id == matched.message


def _place(actor: Actor, project_id: UUID | None) -> Place:
    project = projects.resolve(actor, project_id)
    return project.pk if project else None
