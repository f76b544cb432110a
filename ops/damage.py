"""Finds the encrypted values that no longer open, each with the repair that loses least. No content is shown."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from allauth.mfa.models import Authenticator
from django.apps import apps
from django.db import models

from accounts.actor import Actor
from accounts.models import Keyring, Person
from core import master_key, secure_delete
from core.encryption import Cipher
from core.exceptions import Unreadable
from core.fields import DAMAGED, SealedText, as_stored, wrapped_fields
from core.models import KeyCheck
from language import custom_models
from memory import change, records
from memory.models import Memory, Note, NoteVersion
from ops.findings import Damage
from ops.key_rotation import TWO_FACTOR_SECRETS
from providers.models import Connection
from search import indexing
from search.models import SearchIndex
from transfer.models import ImportBatch, SuggestedNote


def in_keys() -> Iterator[Damage]:
    """Check every value that the master key encrypts."""
    for model, field in wrapped_fields():
        for pk, stored in list(model._default_manager.values_list("pk", as_stored(field))):
            if stored is not None and not _unwraps(stored):
                yield _damaged_key(model, field, pk)
    for email, data in list(Authenticator.objects.values_list("user__email", "data")):
        secrets = [data[name] for name in TWO_FACTOR_SECRETS if isinstance(data, dict) and name in data]
        if not all(map(_unwraps, secrets)):
            yield Damage(f"the two-factor secret of {email} (`resetpassword --remove-two-factor` removes it)")


def _unwraps(stored: str) -> bool:
    try:
        master_key.unwrap(stored)
    except Unreadable:
        return False
    return True


def _damaged_key(model: type[models.Model], field: str, pk: Any) -> Damage:
    """A person's key is never removed, since it may only need a master key that is missing here."""
    row = model._default_manager.filter(pk=pk)
    if model in (Memory, Keyring):
        email = row.values_list("person__email", flat=True).first()
        return Damage(f"the key to the {'notes' if model is Memory else 'chats'} of {email}")
    if model is KeyCheck:
        return Damage("the value by which the master key is checked", partial(row.update, value="Remembrancer"))
    what = f"the {field.replace('_', ' ')} of {model._meta.verbose_name} {pk}"
    if model is SearchIndex:  # The worker builds a new index.
        return Damage(what, partial(secure_delete.delete, row.only("person")), "Removed")
    return Damage(what, partial(row.update, api_key="") if model is Connection else None, "Removed")


def in_notes(person: Person) -> Iterator[Damage]:
    """Only damage to its present wording costs a whole note."""
    memory = _memory(person)
    notes, versions = Note.objects.filter(memory=memory), NoteVersion.objects.filter(note__memory=memory)
    readable = set()
    columns = ("pk", "note_id", "until", "sealed_text", "sealed_vector", "sealed_cues")
    for pk, note_id, until, text, vector, cues in versions.values_list(*columns).iterator():
        note, version = f"note {note_id} of {person}", versions.filter(pk=pk)
        if not _opens(memory.cipher, text, "note"):
            if until is not None:
                yield Damage(f"an earlier wording of {note}", partial(secure_delete.delete, version), "Removed")
            continue
        if until is None:
            readable.add(note_id)
        if not _opens(memory.cipher, vector, records.vector_purpose(memory)):
            yield Damage(f"a vector of {note}", partial(_embed_again, memory, pk))
        if cues and not _opens(memory.cipher, cues, "cues"):
            yield Damage(f"the cues of {note}", partial(version.update, sealed_cues=b""), "Removed")
    for note_id, app in notes.values_list("pk", "sealed_app").iterator():
        note = f"note {note_id} of {person}"
        if note_id not in readable:
            yield Damage(note, partial(_remove_note, person, note_id), "Removed")
        elif app and not _opens(memory.cipher, app, "app"):
            yield Damage(
                f"the app's name on {note}", partial(notes.filter(pk=note_id).update, sealed_app=b""), "Removed"
            )


def _embed_again(memory: Memory, pk: int) -> None:
    version = NoteVersion.objects.filter(pk=pk)
    for sealed in version.values_list("sealed_text", flat=True):
        vector = custom_models.embedding(memory.embedding_model)(records.decrypt_text(memory, sealed))
        version.update(sealed_vector=records.seal_vector(memory, vector))


def _remove_note(person: Person, note_id: Any) -> None:
    memory = change.lock(Actor(person))
    change.remove_rows(memory, memory.notes.filter(pk=note_id))
    memory.save(update_fields=change.COUNTERS)


def in_texts(person: Person) -> Iterator[Damage]:
    """Check titles, names, instructions and messages."""
    person.keyring  # noqa: B018  (If the key does not open, this raises before any text is blamed.)
    for model in apps.get_models():
        texts = {name: text for name, text in vars(model).items() if isinstance(text, SealedText)}
        if not texts:
            continue
        owner = "chat__person" if hasattr(model, "chat") else "person"  # A message's own person has no index.
        unneeded = [f.name for f in model._meta.fields if isinstance(f, models.DateField | models.JSONField)]
        row: Any
        for row in model._default_manager.filter(**{owner: person}).defer(*unneeded).iterator(100):
            row.person = person
            for name, text in texts.items():
                if not _text_opens(row, text, person.keyring):
                    what = f"{text.purpose} {getattr(row, 'id', row.pk)} of {person}"
                    yield Damage(what, partial(_replace_text, row, name, text.column), "Removed")


def _text_opens(row: models.Model, text: SealedText, keyring: Keyring) -> bool:
    try:
        text.open(row, keyring)
    except Unreadable:
        return False
    return True


def _replace_text(row: models.Model, name: str, column: str) -> None:
    setattr(row, name, DAMAGED)
    row.save(update_fields=[name for name in (column, "app_key_number") if hasattr(row, name)])
    secure_delete.schedule(type(row))


def in_search_index(person: Person) -> Iterator[Damage]:
    if index := SearchIndex.objects.filter(person=person).first():
        entries = index.entries.values_list("sealed", flat=True).iterator()
        if not all(_opens(index.cipher, sealed, "digest") for sealed in entries):
            yield Damage(f"the search index of {person}", partial(indexing.rebuild, Actor(person)))


def in_imports(person: Person) -> Iterator[Damage]:
    cipher = _memory(person).cipher
    for rows in (
        SuggestedNote.objects.filter(person=person),
        ImportBatch.objects.filter(conversation_import__person=person),
    ):
        for pk, sealed in rows.values_list("pk", "sealed").iterator(10):
            if not _opens(cipher, sealed, "moving in"):
                remove = partial(secure_delete.delete, rows.filter(pk=pk))
                yield Damage(f"a part of the conversations that {person} imported", remove, "Removed")


PERSONAL_CHECKS = (in_notes, in_texts, in_search_index, in_imports)


def _memory(person: Person) -> Memory:
    return Memory.objects.only("notes_key", "embedding_model").get(pk=person.pk)


def _opens(cipher: Cipher, sealed: bytes | memoryview, purpose: str) -> bool:
    try:
        cipher.open(sealed, purpose)
    except Unreadable:
        return False
    return True
