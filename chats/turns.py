"""One turn of a chat: obey a command in the message, choose the notes, and record what was given."""

import logging
import uuid
from dataclasses import dataclass, field
from uuid import UUID

from django.db import transaction

from accounts.actor import Actor
from accounts.errors import STORAGE_FAILURES
from chats import actions, commands, snapshots
from chats.commands import Event
from chats.models import Chat, Message
from memory import recall
from memory.policy import Model, Reason, Switches
from memory.text import framing

log = logging.getLogger(__name__)


@dataclass
class Turn:
    instructions: str = ""
    standing: str = ""
    recalled: str = ""
    sent: list[UUID] = field(default_factory=list)
    withheld: Reason | None = None
    events: list[Event] = field(default_factory=list)
    message: UUID | None = None


def take(actor: Actor, chat: Chat, text: str, model: Model) -> Turn:
    """If storage fails, the turn comes without notes, so that the chat still gets its answer."""
    turn = Turn()
    message_id = uuid.uuid4()
    if event := commands.remember_that(actor, chat, text, message_id):
        turn.events.append(event)
    try:
        turn.instructions = chat.project.instructions if chat.project else ""
        switches = Switches.of(actor)
        if event := commands.forget(actor, chat, switches, text):
            turn.events.append(event)
        given = snapshots.give(chat, switches, model, text)
        message = actions.draft(actor, chat, switches, Message.Role.USER, text)
        message.id, message.given = message_id, given.as_record()
        with transaction.atomic():
            actions.store(chat, switches, message, **given.chat_changes)
            recall.count_uses(switches.memory, given.newly_chosen)
    except STORAGE_FAILURES:
        # Also when only the record failed: notes are never sent without a record of it that the person can see.
        log.exception("A turn went without memory.")
        turn.withheld = Reason.UNAVAILABLE
        return turn
    turn.standing = framing.STANDING.around(wording.text for wording in given.standing)
    turn.recalled = framing.RECALLED.around(wording.text for wording in given.recalled)
    turn.sent, turn.withheld, turn.message = recall.ids(given.standing + given.recalled), given.withheld, message_id
    return turn
