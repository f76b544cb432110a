"""Notes and wordings in the clear, and how they are sealed into rows and opened again."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from memory.models import Memory, Note, NoteVersion
from memory.scope import Place
from memory.validation import CheckedText

VECTOR_TYPE = "<f2"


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


def read_changed(memory: Memory, after_revision: int) -> list[tuple[Wording, NDArray]]:
    """Every wording, with its vector, of each note that has changed. One query, so each note comes whole."""
    rows = _changed(memory.pk, after_revision)
    notes: dict[UUID, DecryptedNote] = {}
    found = []
    values: list[Any]
    for sealed_text, sealed_vector, sealed_cues, sealed_app, *values in rows:
        of_wording, of_note = values[: len(_OF_WORDING)], values[len(_OF_WORDING) :]
        note = notes.get(of_note[0])
        if note is None:
            app = memory.cipher.open(sealed_app, "app").decode() if sealed_app else ""
            note = notes[of_note[0]] = DecryptedNote("", app, False, *of_note)
        cues = memory.cipher.open(sealed_cues, "cues").decode() if sealed_cues else ""
        wording = Wording(note, open_text(memory, sealed_text), cues, *of_wording)
        if wording.until is None:
            note.text, note.awaiting = wording.text, wording.awaiting
        found.append((wording, np.frombuffer(memory.cipher.open(sealed_vector, _vectors(memory)), VECTOR_TYPE)))
    return found


def _changed(memory: UUID, after_revision: int) -> QuerySet[NoteVersion, tuple[Any, ...]]:
    return NoteVersion.objects.filter(note__memory=memory, note__revision__gt=after_revision).values_list(
        "sealed_text", "sealed_vector", "sealed_cues", "note__sealed_app", *_OF_WORDING, *_OF_NOTE
    )


def open_text(memory: Memory, sealed: bytes | memoryview) -> str:
    return memory.cipher.open(sealed, "note").decode()


def seal_app(memory: Memory, app: str) -> bytes:
    return memory.cipher.seal(app.encode(), "app") if app else b""


def seal_vector(memory: Memory, vector: NDArray) -> bytes:
    return memory.cipher.seal(vector.astype(VECTOR_TYPE).tobytes(), _vectors(memory))


def _vectors(memory: Memory) -> str:
    """A vector is sealed for its model, so it can never be read among another's."""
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
