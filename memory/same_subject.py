"""Finds a note on the same subject, and merges two such notes."""

from collections.abc import Collection
from uuid import UUID

from language.subject import Relation, relate
from memory import scope
from memory.change import NoteChange
from memory.models import Memory, Note, Source
from memory.note_index import NoteIndex
from memory.records import DecryptedNote
from memory.scope import Place
from memory.validation import CheckedText

NEIGHBOURS = 8  # This many of the nearest notes are checked for the same subject.


def find_match(
    index: NoteIndex,
    memory: Memory,
    checked: CheckedText,
    place: Place,
    edited: DecryptedNote | None = None,
    ignoring: Collection[UUID] = (),
) -> tuple[DecryptedNote | None, Relation]:
    """Return the note in this place that the text restates or overturns."""
    view = scope.only(memory, place)

    def is_other(note: DecryptedNote) -> bool:
        return note.id not in ignoring and not (edited and note.id == edited.id)

    for note in filter(is_other, index.repeated(view, place, checked.text)):
        return note, Relation.RESTATES
    for wording, cosine in index.nearest(view, checked.query, NEIGHBOURS):
        if not is_other(wording.note):
            continue
        relation = relate(wording.text, checked.text, cosine)
        # If the person already kept two notes side by side, editing one does not merge them.
        stood_beside = edited and edited.project == place and relate(wording.text, edited.text, cosine) is relation
        if relation is not Relation.DISTINCT and not stood_beside:
            return wording.note, relation
    return None, Relation.DISTINCT


def merge(change: NoteChange, note: Note, into: Note) -> Note:
    """Merge two notes into one, which keeps the history of both."""
    note.versions.update(note=into)
    into.kind, into.pinned, into.edited = note.kind, into.pinned or note.pinned, note.edited
    into.written_at = max(into.written_at, note.written_at)
    into.confidence = combined_confidence(into.confidence, note.confidence)
    if into.source == Source.AGENT:  # Otherwise the agent could later rewrite the person's wording.
        into.source, into.sealed_app = note.source, note.sealed_app
        into.chat_id, into.message_id = note.chat_id, note.message_id
    change.remove(note)
    return into


def combined_confidence(one: float | None, other: float | None) -> float | None:
    """Return the confidence of a note that was said twice. It is None once the person has written the note."""
    return None if one is None or other is None else 1 - (1 - one) * (1 - other)
