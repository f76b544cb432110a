"""Deletes an import's data after an erasure, when consent to search is withdrawn, and when it expires."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import clock
from accounts.actor import Actor
from chats import signals
from chats.models import Chat
from core import secure_delete
from core.models import DeletionReason
from memory.scope import Place
from transfer.conversations import suggestions
from transfer.models import ConversationImport, ImportedChat, SuggestedNote


def remove_all(actor: Actor, **_: Any) -> None:
    """Imported chats were kept only for search, so they are deleted entirely, titles included."""
    suggestions.discard(actor)
    chats = actor.person.chats.filter(client=Chat.Client.IMPORT)
    if chats.exists():
        signals.chats_hidden_or_shown.send(Chat, actor=actor)
        secure_delete.delete(chats, DeletionReason.ERASURE)
    ImportedChat.objects.filter(person=actor.person).delete()


def discard_with_account_notes(actor: Actor, place: Place, **_: Any) -> None:
    if place is None:
        suggestions.discard(actor)


def old_offers() -> QuerySet[SuggestedNote]:
    return SuggestedNote.objects.filter(created_at__lt=clock.trusted_now() - suggestions.LIFETIME)


@transaction.atomic
def delete_old_offers(actor: Actor) -> None:
    secure_delete.delete(old_offers().filter(person=actor.person), DeletionReason.EXPIRY)
    ImportedChat.objects.filter(person=actor.person).update(learned=0)


def interrupted() -> QuerySet[ConversationImport]:
    """Return the uploads whose process died while it was storing them."""
    return ConversationImport.objects.filter(received=False, created_at__lt=timezone.now() - timedelta(hours=1))


def delete_interrupted(actor: Actor) -> None:
    secure_delete.delete(interrupted().filter(person=actor.person))
