"""Keeps a deleted note from being learned again, in any wording, from messages that came before its deletion."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from accounts.actor import Actor
from chats.models import Message
from core import secure_delete
from language import caches, commands
from learning import schedule
from learning.models import DeletedNote
from memory.models import Memory

OVERLAP = 0.6  # This share of the shorter text's content words must match.


def record(actor: Actor, memory: Memory, texts: list[str], **_: Any) -> None:
    if last := schedule.unlearned(actor).aggregate(last=Max("number"))["last"]:
        fingerprints = [sorted(_fingerprints(memory, text)) for text in texts]
        DeletedNote.objects.create(memory=memory, fingerprints=fingerprints, last_message=last)


def blocks(memory: Memory, message: Message, text: str) -> bool:
    since = DeletedNote.objects.filter(memory=memory, last_message__gte=message.number)
    deleted = [set(wording) for wordings in since.values_list("fingerprints", flat=True) for wording in wordings]
    proposed = _fingerprints(memory, text) if deleted else set()
    return any(are_alike(proposed, wording) for wording in deleted)


def content(text: str) -> set[str]:
    return set(commands.content_terms(text)) or {text.casefold()}


def are_alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= OVERLAP * min(len(one), len(other))


def obsolete() -> QuerySet[DeletedNote]:
    """Return the records whose earlier messages have all been processed."""
    earlier = Message.objects.filter(
        person=OuterRef("memory_id"), learning__isnull=False, number__lte=OuterRef("last_message")
    )
    return DeletedNote.objects.filter(~Exists(earlier))


def clear_obsolete(actor: Actor, **_: Any) -> None:
    mine = obsolete().filter(memory=actor.person.pk)
    if mine.exists():
        secure_delete.delete(mine)


def export(actor: Actor) -> list[dict[str, Any]]:
    rows = DeletedNote.objects.filter(memory=actor.person.pk).order_by("at")
    return [{"deleted_at": row.at, "keyed_fingerprints": row.fingerprints} for row in rows]


def _fingerprints(memory: Memory, text: str) -> set[str]:
    return {memory.cipher.fingerprint(term.encode(), "deleted word")[:16] for term in content(text)}


def clear_word_caches(**_: Any) -> None:
    transaction.on_commit(caches.forget_words)
