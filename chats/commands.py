"""Carries out "Remember that", "Remember this" and "Forget" in a chat."""

import logging
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.utils import timezone

from accounts.actor import Actor
from chats import queries
from chats.models import Chat, Message
from core.exceptions import STORAGE_FAILURES, NotFound, Refusal
from language import commands
from language.extraction.dates import with_real_dates
from language.tidy import MAX_NOTE
from memory import queries as notes
from memory import recall, writing
from memory.change import Origin
from memory.models import Source
from memory.policy import Reason, Switches, Use
from memory.writing import Outcome, Saved

Event = dict[str, Any]
NOT_SAVED: Event = {
    "type": "refused",
    "code": Reason.UNAVAILABLE,
    "detail": "Memory is failing, so this was not saved.",
}
log = logging.getLogger(__name__)


def remember(actor: Actor, chat: Chat, text: str, message_id: UUID | None) -> Saved:
    """Save a note from a chat. A note from a project's chat stays in that project."""
    origin = Origin(Source.CHAT, chat.app, chat.pk, message_id)
    return writing.add(actor, text, project=chat.project_id, origin=origin, chat=lambda: queries.get(actor, chat.pk))


def remember_this(actor: Actor, chat_id: UUID, text: str, message: UUID | None = None) -> Saved:
    chat = queries.get(actor, chat_id)
    if message and not chat.messages.filter(id=message).exists():
        raise NotFound("message")
    return remember(actor, chat, text, message)


def remember_that(
    actor: Actor, chat: Chat, message: str, message_id: UUID, again: Message | None = None
) -> Event | None:
    """Carry out "Remember that". The event always reports the outcome, even when storage fails."""
    text = commands.to_remember(message)
    if text is None:
        return None
    try:
        saved = (
            _saved_before(actor, note_id)
            if (note_id := saved_by(again))
            else remember(actor, chat, _dated(actor, text), message_id)
        )
    except Refusal as refusal:
        return {"type": "refused", **refusal.as_dict()}
    except STORAGE_FAILURES:
        log.exception("A note could not be saved.")
        return NOT_SAVED
    return {
        "type": "saved",
        "note": saved.note,
        "undo": saved.undo,
        "outcome": saved.outcome,
        "replaced": saved.replaced,
    }


def _dated(actor: Actor, text: str) -> str:
    """Append today's date to a text with a relative date, or a model would read "tomorrow" from the day of its chat.

    The person's words are not rewritten, because they may be a film's title.
    """
    today = timezone.localdate(timezone=ZoneInfo(actor.person.time_zone))
    dated = f"{text} (said on {today.day} {today:%B %Y})"
    return dated if len(dated) <= MAX_NOTE and with_real_dates(text, today) != text else text


def saved_by(message: Message | None) -> UUID | None:
    """Return the id of the note that this message's "Remember that" saved."""
    saved = message and (message.given or {}).get("saved")
    return UUID(saved) if saved else None


def _saved_before(actor: Actor, note_id: UUID) -> Saved:
    try:
        return Saved(notes.get(actor, note_id), Outcome.ALREADY_KEPT, undo="")
    except NotFound:
        raise Refusal("deleted", "It was saved from this message once, and has been deleted since.") from None


def forget(actor: Actor, chat: Chat, switches: Switches, message: str) -> Event | None:
    """Offer notes to choose from. This deletes nothing."""
    description = commands.to_forget(message)
    if description is None or switches.blocked(Use.SAVE, chat):
        return None
    matches = recall.to_forget(actor, switches.memory, description, chat.project)
    return {"type": "forget", "matches": matches} if matches else None
