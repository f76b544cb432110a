"""A person's own settings."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, transaction
from django.utils import timezone

from accounts import people
from accounts.actor import Actor
from accounts.models import Installation, Person
from core.exceptions import Refusal
from core.models import DeletionReason
from memory import erasing, queries, scope
from memory.change import lock
from memory.models import Memory
from memory.policy import Switches, Use
from memory.signals import memory_switched_off, search_allowed, search_withdrawn

FIELDS = ["use_memory", "include_sensitive", "retention_days", "outside_models", "room_tokens", "search_past_chats"]


def create_memory(instance: Person, created: bool, **_: Any) -> None:
    """A new account follows the owner's default, and keeps notes for as long as its plan allows."""
    if created:
        Memory.objects.create(
            person=instance,
            use_memory=Installation.current().new_accounts_use_memory,
            embedding_model=settings.EMBEDDING_MODEL,
            retention_days=instance.plan.retention_choices[-1],
        )


def read(actor: Actor) -> dict[str, Any]:
    switches = Switches.of(actor)
    return {name: getattr(switches.memory, name) for name in FIELDS} | {
        "time_zone": actor.person.time_zone,
        "retention_choices": actor.person.plan.retention_choices,
        "note_limit": switches.note_limit(actor),
        "memory_enabled": switches.installation.memory_enabled,
        "allow_outside_models": switches.installation.allow_outside_models,
    }


@transaction.atomic
def update(actor: Actor, time_zone: str | None = None, **values: Any) -> None:
    actor.require_whole_account()
    memory = lock(actor, "notes_key")
    changed = {name: value for name, value in values.items() if getattr(memory, name) != value}
    if "include_sensitive" in changed:
        memory.use_memory = memory.use_memory or changed.get("use_memory", False)
        Switches(Installation.current(), memory).require(Use.SAVE)
    if "retention_days" in changed:
        if changed["retention_days"] not in actor.person.plan.retention_choices:
            raise Refusal("not_in_plan", actor.person.plan.upgrade_message or "Your plan does not offer that.")
        erasing.delete_expired(actor)  # A longer retention period must not bring expired notes back.
    if changed:
        Memory.objects.filter(pk=memory.pk).update(**changed)
    if "retention_days" in changed:
        erasing.delete_expired(actor, DeletionReason.DELETION)
    if "search_past_chats" in changed:
        (search_allowed if changed["search_past_chats"] else search_withdrawn).send(Memory, actor=actor)
    if changed.get("use_memory") is False:
        memory_switched_off.send(Memory, actor=actor)
    if time_zone is not None:
        people.set_time_zone(actor.person, time_zone)


def would_expire(actor: Actor, days: int | None) -> int:
    """Return how many notes a retention period of this length would delete immediately."""
    rows = scope.rows(actor, queries.memory_of(actor))
    return rows.filter(written_at__lt=timezone.now() - timedelta(days=days)).count() if days else 0


def record_visit(actor: Actor) -> None:
    with suppress(DatabaseError):  # A full disk must not stop the page from loading.
        Memory.objects.filter(pk=actor.person.pk).update(visited_at=timezone.now())


def dismiss_dropped(actor: Actor) -> None:
    Memory.objects.filter(pk=actor.person.pk).update(dropped=0)
