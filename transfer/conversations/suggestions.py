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

LIFE = timedelta(days=30)
MOST_LEARNED = 500
MOST_SAVED = 2000


def of(actor: Actor) -> QuerySet[SuggestedNote]:
    return SuggestedNote.objects.filter(person=actor.person, created_at__gte=timezone.now() - LIFE)


def draft(memory: Memory, entry: ImportEntry, confidence: float | None = None) -> SuggestedNote | None:
    """None for a secret, and for a learned text that could not be a note. The person may want a saved one anyway."""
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
    """A text is offered once, as it was last said. Past the limits, the least sure and the oldest go."""
    mine = SuggestedNote.objects.filter(person=actor.person)
    for draft in drafts:
        same = mine.filter(fingerprint=draft.fingerprint)
        if draft.said_at:
            same.filter(said_at__lt=draft.said_at).delete()
        if not same.exists():
            draft.save()
    for saved, most in ((False, MOST_LEARNED), (True, MOST_SAVED)):
        ranked = mine.filter(confidence__isnull=saved).order_by("-confidence", F("said_at").desc(nulls_first=True))
        mine.filter(pk__in=list(ranked.values_list("pk", flat=True)[most:])).delete()


def opened(memory: Memory, offer: SuggestedNote) -> ImportEntry:
    """Its line is the offer's id."""
    return replace(cast(ImportEntry, batches.unseal(memory.cipher, offer.sealed)[0]), line=offer.pk)


def entries(actor: Actor) -> list[ImportEntry]:
    """What the other assistant had saved, and then what was learned, each newest first."""
    actor.require_whole_account()
    memory = queries.memory_of(actor)
    rows = sorted(of(actor).order_by(F("said_at").desc(nulls_last=True), "pk"), key=lambda o: o.confidence is not None)
    found = [opened(memory, offer) for offer in rows]
    sections: dict[str, ProjectRef] = {}
    for entry in found:
        if entry.section:  # an import tells projects apart by identity
            entry.section = sections.setdefault(entry.section.id, entry.section)
    return found


def accept(actor: Actor, lines: Collection[int]) -> importing.Imported:
    """Import these, all or none, and drop the others."""
    imported = importing.import_notes(actor, importing.chosen(entries(actor), lines))
    settle(actor)
    return imported


@transaction.atomic
def settle(actor: Actor) -> None:
    """The person has reviewed the offers, so the same messages bring none again."""
    secure_delete.delete(SuggestedNote.objects.filter(person=actor.person))


@transaction.atomic
def discard(actor: Actor) -> None:
    """Stop the import and drop its offers unreviewed. Uploading the export again brings them back."""
    actor.require_whole_account()
    lock(actor, "notes_key")
    secure_delete.delete(ImportBatch.objects.filter(conversation_import__person=actor.person).only("pk"))
    ConversationImport.objects.filter(person=actor.person).delete()
    ImportedChat.objects.filter(person=actor.person).update(learned=0)
    settle(actor)
