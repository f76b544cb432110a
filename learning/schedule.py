"""Which messages wait to be learned from, and when each chat's turn comes."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from chats import retention
from chats.models import Chat, Message
from memory.scope import Place

BACK_OFF = (2, 10, 45)  # seconds before each further try with the model. After the last, the built-in learner serves.
LONGEST_WAIT = 600  # whatever a server's Retry-After says


def due() -> QuerySet[Chat]:
    return Chat.objects.filter(learn_at__lte=timezone.now())


def unlearned(actor: Actor) -> QuerySet[Message]:
    return Message.objects.filter(person=actor.person, learning__isnull=False)


def waiting(chat: Chat) -> QuerySet[Message]:
    return Message.objects.filter(person=chat.person, chat=chat, learning=Message.Learning.WAITING)


@transaction.atomic
def ask_now(chat: Chat) -> None:
    """Let all of the chat's messages wait, and end its wait for idleness. A back-off runs its course."""
    chat.messages.filter(learning=Message.Learning.ON_REQUEST).update(learning=Message.Learning.WAITING)
    Chat.objects.filter(pk=chat.pk).exclude(learn_tries__gt=0, learn_at__isnull=False).update(learn_at=timezone.now())


def has_given_up(chat: Chat) -> bool:
    return chat.learn_tries > len(BACK_OFF)


def back_off(chat: Chat, at_least: float) -> None:
    is_last = chat.learn_tries >= len(BACK_OFF)
    seconds = 0 if is_last else max(BACK_OFF[chat.learn_tries], min(at_least, LONGEST_WAIT))
    again = timezone.now() + timedelta(seconds=seconds)
    Chat.objects.filter(pk=chat.pk).update(learn_tries=F("learn_tries") + 1, learn_at=again)


@transaction.atomic
def mark_learned(chat: Chat, numbers: list[int], make_believe: bool) -> None:
    if waiting(chat).filter(pk__in=numbers).update(learning=None) and make_believe != chat.make_believe:
        Chat.objects.filter(pk=chat.pk).update(make_believe=make_believe)
        chat.make_believe = make_believe


@transaction.atomic
def settle(chat: Chat) -> bool:
    """Close the chat's turn if nothing waits, and drop another app's text. Returns whether it is closed."""
    last = chat.messages.aggregate(last=Max("number"))["last"] or 0
    if waiting(chat).exists():
        return False
    if not unlearned(Actor(chat.person)).filter(chat=chat).exists():
        retention.drop_text(chat.messages.filter(number__lte=last, drop_at__isnull=False, to_index=False))
    # A message that came meanwhile has set a time of its own.
    Chat.objects.filter(pk=chat.pk, learn_at=chat.learn_at).update(learn_at=None, learn_tries=0)
    return True


def give_up(messages: QuerySet[Message]) -> None:
    messages.update(learning=None)


def skip(number: int) -> None:
    give_up(Message.objects.filter(pk=number))


def give_up_all(actor: Actor, **_: Any) -> None:
    """Switching memory off and on again must not let through what was waiting."""
    give_up(unlearned(actor))


def give_up_place(actor: Actor, place: Place, **_: Any) -> None:
    """Erased notes must not come back from what was said before."""
    give_up(unlearned(actor).filter(chat__project=place))
