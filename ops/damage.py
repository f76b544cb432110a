"""Finds stored values that no longer open, and removes just those. What opens is never shown or kept."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.apps import apps
from django.db import models, transaction

from accounts.actor import Actor
from accounts.models import Keyring, Person
from core import fields, master_key
from core.encryption import Cipher
from core.exceptions import Unreadable
from core.fields import SealedText, wrapped_fields
from memory import change
from memory.models import Memory, NoteVersion
from providers.models import Connection
from search import indexing
from search.models import SearchIndex
from transfer.models import ImportBatch, SuggestedNote

OF_A_NOTE = {"sealed_text": "note", "sealed_vector": "vector", "sealed_cues": "cues", "note__sealed_app": "app"}


@dataclass(frozen=True)
class Damage:
    what: str
    remove: Callable[[], Any] | None = None  # None where only a backup can help


def find() -> Iterator[Damage]:
    yield from _keys()
    for person in Person.objects.order_by("email").iterator():
        for finder in (_notes, _texts, _search_index, _moving_in):
            try:
                yield from finder(person)
            except Unreadable:
                continue  # the key itself, which is named above


def _keys() -> Iterator[Damage]:
    for model, field in wrapped_fields():
        rows = model._default_manager
        for pk, stored in list(rows.values_list("pk", fields.as_stored(field))):
            try:
                master_key.unwrap(stored)
            except Unreadable:
                yield _damaged_key(model, field, pk)


def _damaged_key(model: type[models.Model], field: str, pk: Any) -> Damage:
    """A person's key is never removed: it may only be under a master key that is missing here."""
    if model in (Memory, Keyring):
        return Damage(f"the key to the {'notes' if model is Memory else 'chats'} of {Person.objects.get(pk=pk)}")
    what = f"the {field.replace('_', ' ')} of {model._meta.verbose_name} {pk}"
    return Damage(what, partial(Connection.objects.filter(pk=pk).update, api_key="") if model is Connection else None)


def _notes(person: Person) -> Iterator[Damage]:
    cipher = Memory.objects.get(pk=person.pk).cipher
    damaged = {
        note_id: created_at
        for note_id, created_at, *sealed in NoteVersion.objects.filter(note__memory=person.pk)
        .values_list("note_id", "note__created_at", *OF_A_NOTE)
        .iterator()
        if not (sealed[0] and sealed[1] and all(map(partial(_opens, cipher), sealed, OF_A_NOTE.values())))
    }
    for note_id, created_at in damaged.items():
        yield Damage(f"note {note_id} of {person}, saved on {created_at:%Y-%m-%d}", partial(_remove, person, note_id))


@transaction.atomic
def _remove(person: Person, note_id: Any) -> None:
    memory = change.lock(Actor(person))
    change.remove_rows(memory, memory.notes.filter(pk=note_id))
    memory.save(update_fields=change.COUNTERS)


def _texts(person: Person) -> Iterator[Damage]:
    """Titles, names, instructions and messages."""
    cipher = person.keyring.cipher
    for model in apps.get_models():
        for text in (attribute for attribute in vars(model).values() if isinstance(attribute, SealedText)):
            owner = "chat__person" if hasattr(model, "chat") else "person"  # only the chat's person is indexed
            rows = model._default_manager.filter(**{owner: person})
            for pk in [
                pk for pk, sealed in rows.values_list("pk", text.column) if not _opens(cipher, sealed, text.purpose)
            ]:
                mark = {text.column: cipher.seal(b"(damaged)", text.purpose)}
                yield Damage(f"{text.purpose} {pk} of {person}", partial(rows.filter(pk=pk).update, **mark))


def _search_index(person: Person) -> Iterator[Damage]:
    if index := SearchIndex.objects.filter(person=person).first():
        digests = index.entries.values_list("sealed", flat=True).iterator()
        if not all(_opens(index.cipher, sealed, "digest") for sealed in digests):
            yield Damage(f"the search index of {person}", partial(_index_again, person))


@transaction.atomic
def _index_again(person: Person) -> None:
    change.lock(Actor(person))
    indexing.start_afresh(Actor(person))


def _moving_in(person: Person) -> Iterator[Damage]:
    cipher = Memory.objects.get(pk=person.pk).cipher
    for rows in (
        SuggestedNote.objects.filter(person=person),
        ImportBatch.objects.filter(conversation_import__person=person),
    ):
        for pk, sealed in rows.values_list("pk", "sealed").iterator(10):
            if not _opens(cipher, sealed, "moving in"):
                yield Damage(f"a part of the conversations that {person} imported", rows.filter(pk=pk).delete)


def _opens(cipher: Cipher, sealed: bytes | memoryview, purpose: str) -> bool:
    try:
        return not sealed or cipher.open(sealed, purpose) is not None
    except Unreadable:
        return False
