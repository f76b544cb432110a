"""One person's notes, decrypted and searchable in this process. The database cannot search encrypted text."""

import threading
from collections.abc import Collection, Iterable
from uuid import UUID

import numpy as np

from core.exceptions import Unreadable
from language import caches, commands, embedder
from language.ranking import Mask, Query, Ranker, best
from language.words import is_unspaced, words
from memory import records
from memory.models import Kind, Memory
from memory.records import DecryptedNote, Wording
from memory.scope import NoteScope, Place

FOREVER = np.iinfo(np.int64).max
BYTES_PER_ROW = 3000  # This covers a vector and the Python objects of a typical note.
CLOSE_MEANING = 0.4  # From this cosine up, a search finds a note that has none of its words.
VERY_CLOSE_MEANING = 0.7

# A `NoteScope` filters on these columns. A free row has `until` 0, so no scope includes it.
_COLUMNS = {"since": "i8", "until": "i8", "written": "f8", "then": "i4", "now": "i4", "leads": "?", "approved": "?"}
ROW = np.dtype(list(_COLUMNS.items()), align=True)


class NoteIndex:
    def __init__(self, model: str = "", erasures: int = 0) -> None:
        self.model, self.erasures = model, erasures
        self.damaged: set[UUID] = set()  # These notes are left out because their rows cannot be read.
        self._lock = threading.RLock()
        self._revision = self.removals = 0
        self._ranker = Ranker(model=model)
        self._table = np.zeros(0, ROW)
        self._wordings: dict[int, Wording] = {}  # The key is the row.
        self._spelling: dict[int, str] = {}  # Searches fill this on demand.
        self._row_of: dict[int, int] = {}  # The key is a wording's `since`.
        self._rows_of: dict[UUID, list[int]] = {}  # The key is the note's id.
        self._by_text: dict[tuple[Place, str], set[int]] = {}
        self._places: dict[Place, int] = {}

    @property
    def size(self) -> int:
        return (len(self._table) + 1) * BYTES_PER_ROW

    def catch_up(self, memory: Memory) -> bool:
        """Load the changes that any process has made since the last use. Returns whether there were any."""
        with self._lock:
            if memory.revision <= self._revision:
                return False
            gone: set[UUID] = set()
            if memory.removals != self.removals and self._wordings:
                alive = set(memory.notes.values_list("sequence", flat=True))
                gone = {w.note.id for w in self._wordings.values() if w.note.sequence not in alive}
            if memory.removals != self.removals and self.damaged:
                self.damaged = set(memory.notes.filter(pk__in=self.damaged).values_list("pk", flat=True))
            changed, damaged = records.read_changed(memory, self._revision)
            read = {wording.note.id for wording, _ in changed}
            self.damaged = (self.damaged - read) | damaged
            for note_id in gone | read | damaged:
                self._discard(note_id)
            if gone:
                caches.forget_words()
            self._ranker.reserve(len(changed))
            if (more := len(self._ranker) - len(self._table)) > 0:
                self._table = np.concatenate([self._table, np.zeros(more, ROW)])
            for wording, vector in changed:
                self._add(wording, self._ranker.add(wording.text, vector, wording.cues))
            self._revision, self.removals = memory.revision, memory.removals
            return True

    def count(self, view: NoteScope) -> int:
        with self._lock:
            return int(np.count_nonzero(self._mask(view)))

    def wordings(self, view: NoteScope) -> list[Wording]:
        with self._lock:
            return self._at(np.flatnonzero(self._mask(view)).tolist())

    def note(self, view: NoteScope, note_id: UUID) -> DecryptedNote | None:
        with self._lock:
            return next((w.note for w in self._held(view, self._rows_of.get(note_id, []))), None)

    def history(self, note_id: UUID) -> list[Wording]:
        """Return a note's wordings, newest first."""
        with self._lock:
            return sorted(self._at(self._rows_of.get(note_id, [])), key=lambda wording: -wording.since)

    def named(self, view: NoteScope, names: Iterable[int]) -> list[Wording]:
        """Return the wordings with these `since` values that the view still includes."""
        with self._lock:
            return self._held(view, [self._row_of[since] for since in names if since in self._row_of])

    def repeated(self, view: NoteScope, place: Place, text: str) -> list[DecryptedNote]:
        """Return the notes in this place that have exactly this text."""
        with self._lock:
            return [wording.note for wording in self._held(view, sorted(self._by_text.get((place, text), ())))]

    def leading(self, view: NoteScope) -> list[Wording]:
        """Return pinned notes and then instructions, each oldest first."""
        with self._lock:
            found = self._at(np.flatnonzero(self._mask(view) & self._table["leads"]).tolist())
        return sorted(found, key=lambda wording: (not wording.note.pinned, wording.note.sequence))

    def ranked(self, view: NoteScope, query: Query, limit: int, without: Collection[Wording] = ()) -> list[Wording]:
        """Return the wordings that are most relevant for answering the query."""
        if self.count(view) <= len(without):
            return []
        self._prepare(query)
        with self._lock:
            held = self._mask(view)
            scores = self._ranker.relevance(query, held)
            held[[self._row_of[wording.since] for wording in without if wording.since in self._row_of]] = False
            return self._at(best(scores, held, limit))

    def nearest(self, view: NoteScope, query: Query, limit: int) -> list[tuple[Wording, float]]:
        """Return the wordings that are most similar to the query, each with its cosine in the built-in model."""
        self._prepare(query)
        with self._lock:
            held = self._mask(view)
            scores, cosines = self._ranker.scores(query, held)
            found = [(self._wordings[row], float(cosines[row])) for row in best(scores, held, limit)]
        if self.model:
            return [(wording, float(embedder.embed(wording.text) @ query.vector)) for wording, _ in found]
        return found

    def search(self, view: NoteScope, query: Query) -> list[DecryptedNote]:
        """Return the notes that contain the query's words, whole or as prefixes, and then those close in meaning."""
        self._prepare(query)
        starts = [word if is_unspaced(word) else f" {word}" for word in words(query.text)]
        with self._lock:
            held = self._mask(view)
            rows = np.flatnonzero(held).tolist()
            for start in starts:
                rows = [row for row in rows if start in self._spelled(row)]
            if not starts:
                rows = [row for row in rows if query.text in self._wordings[row].text]
            scores, cosines = self._ranker.scores(query, held)
            found = self._ranker.holding_all(query.terms)
            found[rows] = True
            scores += found
            if starts and self._understands(query):
                found |= cosines >= CLOSE_MEANING
            return [wording.note for wording in self._at(best(scores, held & found))]

    def described(self, view: NoteScope, query: Query, limit: int) -> list[DecryptedNote]:
        """Return the notes that share the query's content words, or are very close to it in meaning."""
        self._prepare(query)
        content = commands.content_terms(query.text)
        with self._lock:
            held = self._mask(view)
            overlaps, cosines = self._ranker.overlaps(content, held), self._ranker.cosines(query)
            found = (overlaps > 0) | ((cosines >= VERY_CLOSE_MEANING) & (self._understands(query) and bool(content)))
            return [wording.note for wording in self._at(best(overlaps + cosines, held & found, limit))]

    def _prepare(self, query: Query) -> None:
        try:
            query.prepare(self.model)
        except embedder.ModelMissing as error:
            raise Unreadable(str(error)) from None

    def _spelled(self, row: int) -> str:
        if row not in self._spelling:
            self._spelling[row] = " " + " ".join(words(self._wordings[row].text))
        return self._spelling[row]

    def _understands(self, query: Query) -> bool:
        return query.is_latin or bool(self.model)

    def _mask(self, view: NoteScope, rows: list[int] | None = None) -> Mask:
        table = self._table if rows is None else self._table[rows]
        if view.any_time:
            held = table["until"] > 0
        elif view.snapshot is None:
            held = table["until"] == FOREVER
        else:
            held = (table["since"] <= view.snapshot) & (table["until"] > view.snapshot)
        if view.for_models:
            held &= table["approved"]
        if view.cutoff:
            held &= table["written"] >= view.cutoff.timestamp()
        if view.places is not None:
            # A wording must have been in scope when it was written, and its note must be in scope now.
            in_scope = np.zeros(len(self._places) + 1, np.bool_)
            in_scope[[self._places.get(place, -1) for place in view.places]] = True
            held &= in_scope[table["then"]] & in_scope[table["now"]]
        return held

    def _held(self, view: NoteScope, rows: list[int]) -> list[Wording]:
        return self._at(row for row, held in zip(rows, self._mask(view, rows).tolist(), strict=True) if held)

    def _at(self, rows: Iterable[int]) -> list[Wording]:
        return [self._wordings[row] for row in rows]

    def _add(self, wording: Wording, row: int) -> None:
        note = wording.note
        then, now = (self._places.setdefault(place, len(self._places)) for place in (wording.place, note.project))
        leads = note.pinned or note.kind == Kind.INSTRUCTION
        until, written = wording.until or FOREVER, note.written_at.timestamp()
        self._table[row] = (wording.since, until, written, then, now, leads, not wording.awaiting)
        self._wordings[row] = wording
        self._row_of[wording.since] = row
        self._rows_of.setdefault(note.id, []).append(row)
        self._by_text.setdefault((wording.place, wording.text), set()).add(row)

    def _discard(self, note_id: UUID) -> None:
        for row in self._rows_of.pop(note_id, []):
            wording = self._wordings.pop(row)
            self._ranker.discard(row, wording.text, wording.cues)
            self._table["until"][row] = 0
            self._spelling.pop(row, None)
            if self._row_of.get(wording.since) == row:  # Otherwise a merge has moved this wording to another note.
                del self._row_of[wording.since]
            self._by_text[wording.place, wording.text].remove(row)
            if not self._by_text[wording.place, wording.text]:
                del self._by_text[wording.place, wording.text]
