"""What an import leaves goes with an erasure, with the consent to search, and with time."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import storage
from accounts.actor import Actor
from chats import actions
from chats.models import Chat, ImportedChat, Offer
from chats.moving_in import offers
from memory.scope import Place


def remove_all(actor: Actor, **_: Any) -> None:
    """The imported chats were kept only for search, so they go whole, titles too."""
    offers.discard(actor)
    marks = ImportedChat.objects.filter(person=actor.person)
    chats = actor.person.chats.filter(key__in=marks.values("key"))
    if chats.exists():
        actions.shelving.send(Chat, actor=actor)
        chats.delete()
    marks.delete()


def discard_with_account_notes(actor: Actor, place: Place, **_: Any) -> None:
    if place is None:
        offers.discard(actor)


def old_offers() -> QuerySet[Offer]:
    return Offer.objects.filter(created_at__lt=timezone.now() - offers.LIFE)


@transaction.atomic
def delete_old_offers(actor: Actor) -> None:
    old_offers().filter(person=actor.person).delete()
    ImportedChat.objects.filter(person=actor.person).update(learned=0)
    storage.scrub_after_commit()
