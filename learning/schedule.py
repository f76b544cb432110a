"""Tracks which messages wait for learning, and when each chat is due."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from chats import retention
from chats.models import Chat, Message
from memory.scope import Place

# These are the seconds before each retry with the model. After the last, the built-in learner takes over.
BACK_OFF = (2, 10, 45)
MAX_WAIT = 600  # This caps a server's Retry-After.


def due() -> QuerySet[Chat]:
    return Chat.objects.filter(learn_at__lte=timezone.now())


def unlearned(actor: Actor) -> QuerySet[Message]:
    return Message.objects.filter(person=actor.person, learning__isnull=False)


def waiting(chat: Chat) -> QuerySet[Message]:
    return Message.objects.filter(person=chat.person, chat=chat, learning=Message.Learning.WAITING)


@transaction.atomic
def make_due(chat: Chat) -> None:
    """Queue all of the chat's messages, and make it due without waiting for it to be idle. A back-off still applies."""
    chat.messages.filter(learning=Message.Learning.ON_REQUEST).update(learning=Message.Learning.WAITING)
    Chat.objects.filter(pk=chat.pk).exclude(learn_tries__gt=0, learn_at__isnull=False).update(learn_at=timezone.now())


def is_out_of_retries(chat: Chat) -> bool:
    return chat.learn_tries > len(BACK_OFF)


def back_off(chat: Chat, at_least: float) -> None:
    is_last = chat.learn_tries >= len(BACK_OFF)
    seconds = 0 if is_last else max(BACK_OFF[chat.learn_tries], min(at_least, MAX_WAIT))
    again = timezone.now() + timedelta(seconds=seconds)
    Chat.objects.filter(pk=chat.pk).update(learn_tries=F("learn_tries") + 1, learn_at=again)


@transaction.atomic
def mark_learned(chat: Chat, numbers: list[int], make_believe: bool) -> None:
    if waiting(chat).filter(pk__in=numbers).update(learning=None) and make_believe != chat.make_believe:
        Chat.objects.filter(pk=chat.pk).update(make_believe=make_believe)
        chat.make_believe = make_believe


@transaction.atomic
def finish_if_done(chat: Chat) -> bool:
    """If no message waits, mark the chat as not due and drop another app's text. Returns whether it did so."""
    last = chat.messages.aggregate(last=Max("number"))["last"] or 0
    if waiting(chat).exists():
        return False
    if not unlearned(Actor(chat.person)).filter(chat=chat).exists():
        retention.drop_text(chat.messages.filter(number__lte=last, drop_at__isnull=False, to_index=False))
    # A message that arrived in the meantime has set a new `learn_at`, which must stay.
    Chat.objects.filter(pk=chat.pk, learn_at=chat.learn_at).update(learn_at=None, learn_tries=0)
    return True


def discard(messages: QuerySet[Message]) -> None:
    messages.update(learning=None)


def skip(number: int) -> None:
    discard(Message.objects.filter(pk=number))


def discard_all(actor: Actor, **_: Any) -> None:
    """Discard all waiting messages, so that switching memory off and on again does not learn from them."""
    discard(unlearned(actor))


def discard_in_place(actor: Actor, place: Place, **_: Any) -> None:
    """Discard a place's waiting messages, so that its erased notes are not learned again."""
    discard(unlearned(actor).filter(chat__project=place))
