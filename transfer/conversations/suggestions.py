"""The notes that an import of conversations offers. No model gets one until the person has ticked it."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta
from typing import cast

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from core import secure_delete
from language.secrets import holds_secret
from memory import queries
from memory.change import lock
from memory.models import Memory
from memory.validation import CheckedText
from transfer import importing
from transfer.conversations import batches
from transfer.formats.common.entries import ImportEntry, ProjectRef
from transfer.models import ConversationImport, ImportBatch, ImportedChat, SuggestedNote

LIFETIME = timedelta(days=30)
MAX_LEARNED = 500
MAX_SAVED = 2000


def of(actor: Actor) -> QuerySet[SuggestedNote]:
    return SuggestedNote.objects.filter(person=actor.person, created_at__gte=timezone.now() - LIFETIME)


def draft(memory: Memory, entry: ImportEntry, confidence: float | None = None) -> SuggestedNote | None:
    """Return None for a secret, or for a learned text that fails the checks.

    A memory that the other assistant saved is offered even if it fails the others, since the person may want it anyway.
    """
    if holds_secret(entry.text) if confidence is None else CheckedText(entry.text).refusal(memory):
        return None
    named = f"{entry.section.id if entry.section else ''} {entry.text.casefold()}"
    return SuggestedNote(
        person_id=memory.pk,
        fingerprint=memory.cipher.fingerprint(named.encode(), "offer"),
        sealed=batches.seal(memory.cipher, [entry]),
        confidence=confidence,
        said_at=entry.fields.get("created_at"),
    )


def store(actor: Actor, drafts: list[SuggestedNote]) -> None:
    """Store each text once, as it was last said. Above the limits, the least confident and the oldest are deleted."""
    mine = SuggestedNote.objects.filter(person=actor.person)
    for draft in drafts:
        same = mine.filter(fingerprint=draft.fingerprint)
        if draft.said_at:
            same.filter(said_at__lt=draft.said_at).delete()
        if not same.exists():
            draft.save()
    for saved, most in ((False, MAX_LEARNED), (True, MAX_SAVED)):
        ranked = mine.filter(confidence__isnull=saved).order_by("-confidence", F("said_at").desc(nulls_first=True))
        mine.filter(pk__in=list(ranked.values_list("pk", flat=True)[most:])).delete()


def decrypt(memory: Memory, offer: SuggestedNote) -> ImportEntry:
    """Decrypt a suggestion. The entry's `line` is the suggestion's id."""
    return replace(cast(ImportEntry, batches.unseal(memory.cipher, offer.sealed)[0]), line=offer.pk)


def entries(actor: Actor) -> list[ImportEntry]:
    """Return the other assistant's saved memories and then the learned notes, each newest first."""
    actor.require_whole_account()
    memory = queries.memory_of(actor)
    rows = sorted(of(actor).order_by(F("said_at").desc(nulls_last=True), "pk"), key=lambda o: o.confidence is not None)
    found = [decrypt(memory, offer) for offer in rows]
    sections: dict[str, ProjectRef] = {}
    for entry in found:
        if entry.section:  # The import compares projects by object identity.
            entry.section = sections.setdefault(entry.section.id, entry.section)
    return found


def accept(actor: Actor, lines: Collection[int]) -> importing.Imported:
    """Import these suggestions, all or none, and delete the others."""
    imported = importing.import_notes(actor, importing.chosen(entries(actor), lines))
    delete_all(actor)
    return imported


@transaction.atomic
def delete_all(actor: Actor) -> None:
    """Delete the reviewed suggestions. The same messages will not produce them again."""
    secure_delete.delete(SuggestedNote.objects.filter(person=actor.person))


@transaction.atomic
def discard(actor: Actor) -> None:
    """Stop the import and drop its offers unreviewed. Uploading the export again brings them back."""
    actor.require_whole_account()
    lock(actor, "notes_key")
    secure_delete.delete(ImportBatch.objects.filter(conversation_import__person=actor.person).only("pk"))
    ConversationImport.objects.filter(person=actor.person).delete()
    ImportedChat.objects.filter(person=actor.person).update(learned=0)
    delete_all(actor)
