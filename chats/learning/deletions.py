"""Keeps a deleted note from being learned again, in any wording, from messages that came before its deletion."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from accounts import storage
from accounts.actor import Actor
from chats.learning import schedule
from chats.models import Deletion, Message
from memory.models import Memory
from memory.text import commands

OVERLAP = 0.6  # of the shorter text's content words


def record(actor: Actor, memory: Memory, texts: list[str], **_: Any) -> None:
    if last := schedule.unlearned(actor).aggregate(last=Max("number"))["last"]:
        fingerprints = [sorted(_fingerprints(memory, text)) for text in texts]
        Deletion.objects.create(memory=memory, fingerprints=fingerprints, last_message=last)


def forbid(memory: Memory, message: Message, text: str) -> bool:
    since = Deletion.objects.filter(memory=memory, last_message__gte=message.number)
    deleted = [set(wording) for wordings in since.values_list("fingerprints", flat=True) for wording in wordings]
    proposed = _fingerprints(memory, text) if deleted else set()
    return any(are_alike(proposed, wording) for wording in deleted)


def content(text: str) -> set[str]:
    return set(commands.content_terms(text)) or {text.casefold()}


def are_alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= OVERLAP * min(len(one), len(other))


def spent() -> QuerySet[Deletion]:
    """Those whose messages have all been dealt with."""
    earlier = Message.objects.filter(
        person=OuterRef("memory_id"), learning__isnull=False, number__lte=OuterRef("last_message")
    )
    return Deletion.objects.filter(~Exists(earlier))


def clear_spent(actor: Actor, **_: Any) -> None:
    mine = spent().filter(memory=actor.person.pk)
    if mine.exists():
        with transaction.atomic():
            mine.delete()
            storage.scrub_after_commit()


def export(actor: Actor) -> list[dict[str, Any]]:
    rows = Deletion.objects.filter(memory=actor.person.pk).order_by("at")
    return [{"deleted_at": row.at, "keyed_fingerprints": row.fingerprints} for row in rows]


def _fingerprints(memory: Memory, text: str) -> set[str]:
    return {memory.cipher.fingerprint(term.encode(), "deleted word")[:16] for term in content(text)}
