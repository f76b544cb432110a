"""Opens a chat's waiting messages, each with what a learner needs to read it."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from django.db.models.functions import Length

from accounts.errors import Unreadable
from chats.learner.speech import TURNS_READ, Turn, context, is_playing
from chats.learning import schedule
from chats.models import Chat, Message
from memory.text import commands

SPEAKERS = (Message.Role.USER, Message.Role.ASSISTANT)
LONGEST_FORGET = 10_000  # sealed bytes: a longer message is not opened to look for the command
MOST_FORGETS = 200


@dataclass(frozen=True)
class Said:
    message: Message
    text: str
    on: datetime.date
    earlier: list[Turn]
    make_believe: bool  # whether a game is under way after it

    @property
    def answer_before(self) -> str:
        return self.earlier[-1][1] if self.earlier and self.earlier[-1][0] == Message.Role.ASSISTANT else ""


def waiting_in(chat: Chat, most: int) -> Iterator[Said]:
    """Oldest first."""
    playing = chat.make_believe
    spoken = chat.messages.filter(role__in=SPEAKERS, off_record=False).only("chat", "role", "sealed_content")
    for number in list(schedule.waiting(chat).order_by("number").values_list("number", flat=True)[:most]):
        message = schedule.waiting(chat).filter(number=number).first()
        if message is None:
            continue
        before = spoken.filter(number__lt=number).order_by("-number")[:TURNS_READ]
        earlier = context([(turn.role, _content(chat, turn)) for turn in before][::-1], playing)
        text = _content(chat, message)
        playing = is_playing([*earlier, (message.role, text)])
        yield Said(message, _without_command(text, message), _day(chat, message), earlier, playing)


def forgotten_after(chat: Chat, message: Message) -> list[str]:
    """What later messages asked to have forgotten, when there was no note yet for the person to pick."""
    later = schedule.waiting(chat).filter(number__gt=message.number).order_by("number")
    short = later.alias(size=Length("sealed_content")).filter(size__lte=LONGEST_FORGET)[:MOST_FORGETS]
    descriptions = filter(None, (commands.to_forget(_content(chat, each)) for each in short))
    return [description.partition(",")[0] for description in descriptions]


def _content(chat: Chat, message: Message) -> str:
    """One damaged message must not stop all that waits behind it."""
    message.person = chat.person
    try:
        return message.content
    except Unreadable:
        return ""


def _without_command(text: str, message: Message) -> str:
    """A turn has already saved or refused its "Remember that" sentence. In a recorded message it is plain evidence."""
    sentence = commands.to_forget(text) or (message.given is not None and commands.to_remember(text))
    return text.partition(sentence.rstrip(".!") or sentence)[2] if sentence else text


def _day(chat: Chat, message: Message) -> datetime.date:
    try:
        return message.created_at.astimezone(ZoneInfo(chat.person.time_zone)).date()
    except OverflowError:  # at the edge of the calendar
        return message.created_at.date()
