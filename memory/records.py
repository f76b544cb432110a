"""Decrypted notes and wordings, and the functions that convert them to and from encrypted rows."""

import logging
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from core.damaged_rows import readable
from core.exceptions import Unreadable
from memory.models import Memory, Note, NoteVersion
from memory.scope import Place
from memory.validation import CheckedText

VECTOR_TYPE = "<f2"

log = logging.getLogger(__name__)


@dataclass(slots=True)
class DecryptedNote:
    """A note as the API and the pages show it."""

    text: str
    app: str
    awaiting: bool
    id: UUID
    kind: str
    pinned: bool
    project: Place
    source: str
    chat: UUID | None
    message: UUID | None
    edited: bool
    confidence: float | None
    uses: int
    contradicts: UUID | None
    created_at: datetime
    updated_at: datetime
    # A leading underscore keeps a field out of JSON.
    _written_at: datetime
    _sequence: int
    _revision: int

    @property
    def written_at(self) -> datetime:
        return self._written_at

    @property
    def sequence(self) -> int:
        return self._sequence

    @property
    def revision(self) -> int:
        return self._revision

    @property
    def learned(self) -> bool:
        return self.confidence is not None


@dataclass(slots=True)
class Wording:
    note: DecryptedNote
    text: str
    cues: str
    since: int
    until: int | None
    place: Place
    tokens: int
    kept_anyway: bool
    awaiting: bool
    created_at: datetime


_COLUMNS = {"chat": "chat_id", "message": "message_id"}
_OF_NOTE = [f"note__{_COLUMNS.get(field.name, field.name.lstrip('_'))}" for field in fields(DecryptedNote)[3:]]
_OF_WORDING = [field.name for field in fields(Wording)[3:]]


def read_changed(memory: Memory, after_revision: int) -> tuple[list[tuple[Wording, NDArray]], set[UUID]]:
    """Return each changed note's wordings with their vectors, and the ids of the damaged notes.

    It takes one query, so no note is read half changed. A damaged earlier wording is skipped, and its note stays.
    """
    versions = NoteVersion.objects.filter(note__memory=memory.pk, note__revision__gt=after_revision)
    rows = versions.values_list(
        "pk", "sealed_text", "sealed_vector", "sealed_cues", "note__sealed_app", *_OF_WORDING, *_OF_NOTE
    )
    notes: dict[UUID, DecryptedNote] = {}
    found = []
    unread: list[int] = []
    for pk, *row in readable(rows, on_damage=unread.append):
        try:
            found.append(_decrypted(memory, notes, *row))
        except Unreadable:
            log.error("Row %s of NoteVersion is damaged, and is left out. Run `remembrancer doctor`.", pk)
            unread.append(pk)
    if unread and not Memory.objects.filter(pk=memory.pk, erasures=memory.erasures).exists():
        raise Unreadable("The key or the embedding model has been replaced since this request read it.")
    damaged = set(readable(versions.filter(pk__in=unread, until=None).values_list("note", flat=True)) if unread else ())
    return [(wording, vector) for wording, vector in found if wording.note.id not in damaged], damaged


def _decrypted(
    memory: Memory, notes: dict[UUID, DecryptedNote], text: bytes, vector: bytes, cues: bytes, app: bytes, *values: Any
) -> tuple[Wording, NDArray]:
    """The wordings of one note share its entry in `notes`."""
    of_wording, of_note = values[: len(_OF_WORDING)], values[len(_OF_WORDING) :]
    if of_note[0] not in notes:
        name = memory.cipher.open(app, "app").decode() if app else ""
        notes[of_note[0]] = DecryptedNote("", name, False, *of_note)
    note = notes[of_note[0]]
    wording = Wording(
        note, decrypt_text(memory, text), memory.cipher.open(cues, "cues").decode() if cues else "", *of_wording
    )
    if not (wording.created_at and note.created_at and note.updated_at and note.written_at):
        raise Unreadable("A note's date is not a date.")
    if wording.until is None:
        note.text, note.awaiting = wording.text, wording.awaiting
    return wording, np.frombuffer(memory.cipher.open(vector, vector_purpose(memory)), VECTOR_TYPE)


def decrypt_text(memory: Memory, sealed: bytes | memoryview) -> str:
    return memory.cipher.open(sealed, "note").decode()


def seal_app(memory: Memory, app: str) -> bytes:
    return memory.cipher.seal(app.encode(), "app") if app else b""


def seal_vector(memory: Memory, vector: NDArray) -> bytes:
    return memory.cipher.seal(vector.astype(VECTOR_TYPE).tobytes(), vector_purpose(memory))


def vector_purpose(memory: Memory) -> str:
    """The encryption purpose names the embedding model, so vectors of different models can never be mixed."""
    return f"vector{memory.embedding_model}"


def new_version(memory: Memory, note: Note, checked: CheckedText, awaiting: bool = False) -> NoteVersion:
    return NoteVersion(
        note=note,
        since=note.revision,
        place=note.project_id,
        sealed_text=memory.cipher.seal(checked.text.encode(), "note"),
        sealed_vector=seal_vector(memory, checked.query.prepare(memory.embedding_model)),
        sealed_cues=memory.cipher.seal(checked.cues.encode(), "cues") if checked.cues else b"",
        tokens=checked.tokens,
        awaiting=awaiting,
        kept_anyway=checked.kept_anyway,
        created_at=note.updated_at,
    )
