"""Removes the chats and the text that are no longer to be kept."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts import clock
from accounts.actor import Actor
from accounts.models import Keyring, Token
from chats import queries
from chats.models import TEMPORARY_LIFETIME, Chat, Message
from core import secure_delete
from core.encryption import new_key
from core.models import DeletionReason


def expired_chats() -> QuerySet[Chat]:
    return Chat.objects.filter(temporary=True, created_at__lt=clock.trusted_now() - TEMPORARY_LIFETIME)


@transaction.atomic
def delete_expired_chats(actor: Actor) -> None:
    secure_delete.delete(expired_chats().filter(person=actor.person), DeletionReason.EXPIRY)


def expired_text() -> QuerySet[Message]:
    return Message.objects.filter(drop_at__lte=timezone.now())


def drop_expired_text(actor: Actor) -> None:
    drop_text(expired_text().filter(person=actor.person))


@transaction.atomic(savepoint=False)
def drop_text(messages: QuerySet[Message], reason: DeletionReason = DeletionReason.EXPIRY) -> None:
    if messages.update(sealed_content=b"", drop_at=None, learning=None, to_index=False):
        secure_delete.schedule(Message, reason=reason)


def exclude_earlier_messages(actor: Actor, **_: Any) -> None:
    """When all memory is deleted, stop earlier messages from bringing it back, and destroy other apps' text and key."""
    messages = Message.objects.filter(chat__person=actor.person)
    messages.filter(off_record=False).update(off_record=True, learning=None, to_index=False)
    drop_text(of_other_apps(actor), DeletionReason.ERASURE)
    Keyring.objects.filter(pk=actor.person.pk).update(app_key=new_key(), app_key_number=F("app_key_number") + 1)
    secure_delete.schedule(Keyring, reason=DeletionReason.ERASURE)


def end_consent(instance: Token, **_: Any) -> None:
    """Cancel learning from a client's waiting messages, when its token is revoked or its consent to learning ends."""
    chats = Chat.objects.filter(person=instance.person_id, **queries.client_fields(instance))
    messages = Message.objects.filter(chat__in=chats)
    messages.filter(learning__isnull=False).update(learning=None)
    unused = Q(drop_at__isnull=False) | Q(to_index=True) if instance.shared_app_id else Q(drop_at__isnull=False)
    drop_text(messages.filter(unused))


def drop_text_kept_for_search(actor: Actor, **_: Any) -> None:
    drop_text(of_other_apps(actor).filter(drop_at=None), DeletionReason.DELETION)


def of_other_apps(actor: Actor) -> QuerySet[Message]:
    chats = actor.person.chats.exclude(client=Chat.Client.PAGE)
    return Message.objects.filter(chat__in=chats).exclude(sealed_content=b"")
