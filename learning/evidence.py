"""Decrypts a chat's waiting messages, each with the context that a learner needs."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet
from django.db.models.functions import Length

from chats.models import Chat, Message
from core.damaged_rows import readable
from core.exceptions import Unreadable
from language import commands
from language.extraction.speech import TURNS_READ, Turn, context, is_playing
from learning import schedule

SPEAKERS = (Message.Role.USER, Message.Role.ASSISTANT)
MAX_FORGET_BYTES = 10_000  # A message with more encrypted bytes than this is not decrypted to look for the command.
MAX_FORGETS = 200


@dataclass(frozen=True)
class Evidence:
    message: Message
    text: str
    on: datetime.date
    earlier: list[Turn]
    make_believe: bool  # A role-play is under way after this message.

    @property
    def answer_before(self) -> str:
        return self.earlier[-1][1] if self.earlier and self.earlier[-1][0] == Message.Role.ASSISTANT else ""


def waiting_in(chat: Chat, limit: int) -> Iterator[Evidence]:
    """Yield the chat's waiting messages, oldest first."""
    playing = chat.make_believe
    for number in list(schedule.waiting(chat).order_by("number").values_list("number", flat=True)[:limit]):
        found = readable(_leading_up_to(chat.pk, number), TURNS_READ + 1, on_damage=schedule.skip)
        if not found or found[0].number != number or found[0].learning != Message.Learning.WAITING:
            continue
        message, *before = found
        earlier = context([(turn.role, _content(chat, turn)) for turn in reversed(before)], playing)
        text = _content(chat, message)
        playing = is_playing([*earlier, (message.role, text)])
        yield Evidence(message, _without_command(text, message), _day(chat, message), earlier, playing)


def forgotten_after(chat: Chat, message: Message) -> list[str]:
    """Return what later messages asked to forget, when there was no note yet for the person to pick."""
    later = schedule.waiting(chat).filter(number__gt=message.number).order_by("number")
    short = later.alias(size=Length("sealed_content")).filter(size__lte=MAX_FORGET_BYTES)
    descriptions = filter(None, (commands.to_forget(_content(chat, each)) for each in readable(short, MAX_FORGETS)))
    return [description.partition(",")[0] for description in descriptions]


def _leading_up_to(chat: UUID, number: int) -> QuerySet[Message]:
    """Return a message, followed by the ones before it."""
    spoken = Q(role__in=SPEAKERS, off_record=False, number__lt=number)
    return Message.objects.filter(spoken | Q(number=number), chat=chat, number__lte=number).order_by("-number")


def _content(chat: Chat, message: Message) -> str:
    """A damaged message reads as empty, so that it does not block the ones after it."""
    try:
        return Message.content.open(message, chat.person.keyring)
    except Unreadable:
        return ""


def _without_command(text: str, message: Message) -> str:
    """Remove a command. A turn has already handled its "Remember that", but in a recorded message that is evidence."""
    sentence = commands.to_forget(text) or (message.given is not None and commands.to_remember(text))
    return text.partition(sentence.rstrip(".!") or sentence)[2] if sentence else text


def _day(chat: Chat, message: Message) -> datetime.date:
    try:
        return message.created_at.astimezone(ZoneInfo(chat.person.time_zone)).date()
    except OverflowError:  # The date is at the limit of the supported range.
        return message.created_at.date()
