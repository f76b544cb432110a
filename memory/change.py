"""The only code that writes note rows. A change is one transaction, under the lock on its person's memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.core import serializers
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Installation
from core import secure_delete
from core.damaged_rows import readable
from core.exceptions import NotFound, Refusal, Unreadable
from core.models import DeletionReason
from core.sql import find_row, insert_rows, update_row, update_rows
from memory import index_cache, records, scope
from memory.models import Memory, Note, NoteVersion, Source
from memory.policy import Switches
from memory.records import DecryptedNote
from memory.scope import Place
from memory.signals import notes_deleting
from memory.validation import CheckedText

COUNTERS = ["revision", "removals", "erasures", "dropped"]


@dataclass(frozen=True)
class Origin:
    source: Source
    app: str = ""
    chat_id: UUID | None = None
    message_id: UUID | None = None
    confidence: float | None = None  # Only learning sets this.

    @classmethod
    def of(cls, actor: Actor) -> "Origin":
        return cls(Source.APP, actor.app) if actor.token else cls(Source.PAGE)

    @property
    def is_agent(self) -> bool:
        return self.source == Source.AGENT


def lock(actor: Actor, *defer: str) -> Memory:
    memory = find_row(Memory, pk=actor.person.pk, for_update=True, defer=defer)
    if memory is None:
        raise NotFound("account")  # The account was closed while this request waited.
    return memory


def remove_rows(memory: Memory, notes: QuerySet[Note], reason: DeletionReason = DeletionReason.DELETION) -> int:
    """Delete notes without decrypting them. The caller holds the memory's lock and saves its counters."""
    removed = secure_delete.delete(notes.only("pk"), reason).get(Note._meta.label, 0)
    if removed:
        memory.revision += 1
        memory.removals += 1
    return removed


class NoteChange:
    """One change to a person's notes. Until it is committed, its `index` shows the notes as they were before."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.memory = lock(actor)
        self.switches = Switches(Installation.current(), self.memory)
        self.index = index_cache.of(self.memory)
        # Undo needs each changed note's old rows, and its current revision (None once it is removed).
        self.before: list[dict[str, Any]] = []
        self.after: dict[UUID, int | None] = {}
        self.dropped = 0
        self._loaded: dict[UUID, Note] = {}
        self._unsaved: list[tuple[Note, NoteVersion | None]] | None = None

    def result(self, note_id: UUID) -> DecryptedNote:
        """Return a note as the committed change left it."""
        note = self.index.note(scope.everything(self.memory), note_id)
        if note is None:
            raise NotFound("note")
        return note

    def fetch(self, note_id: UUID) -> Note:
        """Load the row of a note that is about to change."""
        if note_id in self._loaded:
            return self._loaded[note_id]
        if not (found := readable(self.memory.notes.filter(pk=note_id))):
            raise Unreadable(f"Note {note_id} is damaged.")
        note = found[0]
        if note_id not in self.after:
            self.before += serializers.serialize("python", [note, *readable(note.versions.all())])
            self.after[note_id] = note.revision
        return note

    def draft(self, checked: CheckedText, place: Place, origin: Origin, **fields: Any) -> Note:
        note = Note(memory=self.memory, project_id=place, **{"kind": checked.kind, **fields})
        self.set_origin(note, origin)
        self.stamp(note)
        note.sequence = note.revision
        return note

    def insert(self, drafts: list[tuple[Note, CheckedText]], awaiting: bool = False) -> None:
        insert_rows([note for note, _ in drafts])
        insert_rows([records.new_version(self.memory, *draft, awaiting) for draft in drafts])

    def set_origin(self, note: Note, origin: Origin) -> None:
        note.source, note.sealed_app = origin.source, records.seal_app(self.memory, origin.app)
        note.chat_id, note.message_id, note.confidence = origin.chat_id, origin.message_id, origin.confidence

    def save(self, note: Note, wording: CheckedText | None = None, awaiting: bool = False) -> None:
        """Store a fetched note's fields, and give it a new version if its text or its place has changed."""
        self.stamp(note)
        note.updated_at = timezone.now()
        saving = (note, records.new_version(self.memory, note, wording, awaiting) if wording else None)
        if self._unsaved is None:
            _store([saving])
        else:
            self._unsaved.append(saving)

    @contextmanager
    def in_bulk(self, note_ids: list[UUID]) -> Iterator[None]:
        """Load these notes in one query, and save them together when the block ends. Nothing is kept for Undo."""
        self._loaded, self._unsaved = self.memory.notes.in_bulk(note_ids), []
        yield
        _store(self._unsaved)
        self._loaded, self._unsaved = {}, None

    def renew(self, note_ids: list[UUID]) -> None:
        """Restart the retention period of notes that the person has said again."""
        if note_ids:
            self.memory.revision += 1
            self.memory.notes.filter(pk__in=note_ids).update(written_at=timezone.now(), revision=self.memory.revision)

    def delete(self, note_id: UUID) -> None:
        """Delete a note at the person's request."""
        self.fetch(note_id)
        self.delete_for_good([note_id])
        self.after[note_id] = None

    def delete_for_good(self, note_ids: list[UUID]) -> None:
        """Delete any number of notes at the person's request, and keep nothing for Undo."""
        if note_ids:
            texts = [wording.text for note_id in note_ids for wording in self.index.history(note_id)]
            notes_deleting.send(Note, actor=self.actor, memory=self.memory, texts=texts)
            remove_rows(self.memory, self.memory.notes.filter(pk__in=note_ids))

    def remove(self, note: Note) -> None:
        self.after[note.pk] = None
        remove_rows(self.memory, self.memory.notes.filter(pk=note.pk))

    def free_places(self) -> int:
        return self.switches.note_limit(self.actor) - self.index.count(scope.everything(self.memory))

    def make_room(self) -> None:
        """Make room for one more note. At the limit, this drops the least used and least confident learned note."""
        if self.free_places() > 0:
            return
        learned = (
            scope.rows(self.actor, self.memory)
            .filter(confidence__isnull=False, pinned=False)
            .exclude(pk__in=self.index.damaged)
        )
        weakest = learned.order_by("uses", "confidence", "written_at").values_list("pk", flat=True).first()
        if weakest is None:
            limit = self.switches.note_limit(self.actor)
            raise Refusal("limit_reached", f"Memory is full at its limit of {limit:,} notes. Delete one to make room.")
        self.remove(self.fetch(weakest))
        self.dropped += 1
        self.memory.dropped += 1

    def stamp(self, note: Note) -> None:
        self.memory.revision += 1
        self.after[note.pk] = note.revision = self.memory.revision


@contextmanager
def changing(actor: Actor) -> Iterator[NoteChange]:
    index_cache.warm(actor.person.pk)
    with transaction.atomic(durable=True):  # An outer transaction could roll back what the index is about to read.
        change = NoteChange(actor)
        revision = change.memory.revision
        yield change
        if change.memory.revision != revision:
            update_row(Memory, change.memory.pk, **{name: getattr(change.memory, name) for name in COUNTERS})
    change.index = index_cache.of(change.memory)


def _store(changed: list[tuple[Note, NoteVersion | None]]) -> None:
    """Save the notes. A note's new version, if it has one, ends the version before it."""
    update_rows([note for note, _ in changed])
    if versions := [version for _, version in changed if version]:
        ending = NoteVersion.objects.filter(note__in=[version.note_id for version in versions], until=None)
        ending.update(until=Subquery(Note.objects.filter(pk=OuterRef("note")).values("revision")))
        insert_rows(versions)
