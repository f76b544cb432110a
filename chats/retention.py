"""Removes the chats and the text that are no longer to be kept."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from chats.models import TEMPORARY_LIFE, Chat, Message
from core import secure_delete
from core.models import DeletionReason


def ended_chats() -> QuerySet[Chat]:
    return Chat.objects.filter(temporary=True, created_at__lt=timezone.now() - TEMPORARY_LIFE)


@transaction.atomic
def delete_ended_chats(actor: Actor) -> None:
    secure_delete.delete(ended_chats().filter(person=actor.person), DeletionReason.EXPIRY)


def text_past_its_time() -> QuerySet[Message]:
    return Message.objects.filter(drop_at__lte=timezone.now())


def drop_text_past_its_time(actor: Actor) -> None:
    drop_text(text_past_its_time().filter(person=actor.person))


@transaction.atomic(savepoint=False)
def drop_text(messages: QuerySet[Message], reason: DeletionReason = DeletionReason.EXPIRY) -> None:
    if messages.update(sealed_content=b"", drop_at=None, learning=None, to_index=False):
        secure_delete.schedule(Message, reason=reason)


def leave_behind(actor: Actor, **_: Any) -> None:
    """When all memory is deleted, nothing said before may bring it back."""
    messages = Message.objects.filter(chat__person=actor.person)
    messages.filter(off_record=False).update(off_record=True, learning=None, to_index=False)
    drop_text(of_other_apps(actor), DeletionReason.ERASURE)


def drop_text_kept_for_search(actor: Actor, **_: Any) -> None:
    drop_text(of_other_apps(actor).filter(drop_at=None), DeletionReason.DELETION)


def of_other_apps(actor: Actor) -> QuerySet[Message]:
    chats = actor.person.chats.exclude(sealed_app=b"")
    return Message.objects.filter(chat__in=chats).exclude(sealed_content=b"")
