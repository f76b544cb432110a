"""Deletes many notes at once, for erasures and for retention. Nothing here decrypts a note."""

from datetime import timedelta
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts import clock
from accounts.actor import Actor
from core import secure_delete
from core.encryption import new_key
from core.exceptions import Refusal, require_confirmation
from core.models import DeletionReason
from memory import index_cache
from memory.change import COUNTERS, lock, remove_rows
from memory.models import Memory, Note
from memory.signals import memory_wiping, scope_erasing
from projects import queries as projects
from projects.models import Project

RETENTION_DAYS = (30, 90)


class Extent(StrEnum):
    ALL = "all"
    ACCOUNT = "account"
    PROJECT = "project"


@transaction.atomic
def erase(actor: Actor, confirm: str, scope: str, project: UUID | None = None) -> int:
    """Erase the account's notes, one project's, or all memory. Returns how many notes were deleted."""
    place = projects.resolve(actor, project)
    if scope != Extent.PROJECT:
        actor.require_whole_account()
    if (scope == Extent.PROJECT) != (place is not None):
        raise Refusal("invalid", "Name a project when the scope is “project”, and only then.")
    require_confirmation(confirm)
    memory = lock(actor, "notes_key")
    notes = memory.notes.all() if scope == Extent.ALL else memory.notes.filter(project=place)
    removed = remove_rows(memory, notes, DeletionReason.ERASURE)
    memory.erasures += 1
    changed = list(COUNTERS)
    if scope == Extent.ALL:
        memory.notes_key = new_key()  # Any surviving copy of a note can no longer be decrypted.
        memory.dropped = 0
        changed.append("notes_key")
        secure_delete.schedule(Memory, reason=DeletionReason.ERASURE)
        memory_wiping.send(Memory, actor=actor)
    else:
        scope_erasing.send(Memory, actor=actor, place=place.pk if place else None)
    memory.save(update_fields=changed)
    transaction.on_commit(lambda: index_cache.drop(memory.pk))
    return removed


@transaction.atomic
def do_not_remember(actor: Actor, confirm: str) -> int:
    """Switch memory off and wipe it."""
    removed = erase(actor, confirm, Extent.ALL)
    Memory.objects.filter(pk=actor.person.pk).update(use_memory=False)
    return removed


def erase_deleted_project(actor: Actor, project: Project, **_: Any) -> None:
    erase(actor, "DELETE", Extent.PROJECT, project.pk)


def expired() -> QuerySet[Note]:
    """Return everyone's notes that are older than their retention period."""
    past, now = Q(), clock.trusted_now()
    for days in RETENTION_DAYS:
        keeping = Memory.objects.filter(retention_days=days).values("pk")
        past |= Q(memory__in=keeping, written_at__lt=now - timedelta(days=days))
    return Note.objects.filter(past)


@transaction.atomic
def delete_expired(actor: Actor, reason: DeletionReason = DeletionReason.EXPIRY) -> None:
    memory = lock(actor, "notes_key")
    if memory.retention_days:
        cutoff = clock.trusted_now() - timedelta(days=memory.retention_days)
        if remove_rows(memory, memory.notes.filter(written_at__lt=cutoff), reason):
            memory.save(update_fields=COUNTERS)


@transaction.atomic
def unlink_chat(actor: Actor, chat_id: UUID) -> None:
    """Remove the link to a deleted chat from its notes. The notes stay."""
    memory = lock(actor, "notes_key")
    if memory.notes.filter(chat_id=chat_id).update(chat_id=None, message_id=None, revision=memory.revision + 1):
        memory.revision += 1
        memory.save(update_fields=COUNTERS)


@transaction.atomic
def delete_damaged(actor: Actor) -> int:
    """Delete the notes whose rows cannot be read. Returns how many were deleted."""
    actor.require_whole_account()
    memory = lock(actor)
    index_cache.drop(memory.pk)  # The notes are read again, in case they have been repaired.
    removed = remove_rows(memory, memory.notes.filter(pk__in=index_cache.of(memory).damaged))
    memory.save(update_fields=COUNTERS)
    return removed
