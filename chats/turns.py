"""One turn of a chat: obey a command in the message, choose the notes, and record what was given."""

import logging
import uuid
from dataclasses import dataclass, field
from uuid import UUID

from django.db import transaction

from accounts.actor import Actor
from chats import actions, commands, consent, snapshots
from chats.commands import Event
from chats.models import Chat, Message
from core.exceptions import STORAGE_FAILURES
from language import framing
from memory import recall
from memory.policy import LanguageModel, Reason, Switches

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
    withhold_answers: bool = False  # Earlier answers may quote notes that this model must not get.


def take(
    actor: Actor,
    chat: Chat,
    text: str,
    model: LanguageModel | None,
    *,
    again: Message | None = None,
    fingerprint: str | None = None,
    learn: bool = True,
) -> Turn:
    """Take a turn. With `again`, that message is answered once more, and nothing is saved a second time.

    If storage fails, the turn has no notes, so that the chat still gets its answer.
    """
    # Until the switches have been read, assume that an outside model has no consent.
    turn = Turn(withhold_answers=bool(model and not model.local and chat.notes_sent_to))
    message_id = again.id if again else uuid.uuid4()
    if event := commands.remember_that(actor, chat, text, message_id, again):
        turn.events.append(event)
    saved = event["note"].id if event and "note" in event else commands.saved_by(again)
    try:
        turn.instructions = chat.project.instructions if chat.project else ""
        switches = Switches.of(actor)
        if model:
            consent.claim(chat, model)
            turn.withhold_answers = consent.withholds_answers(chat, switches, model)
        if event := commands.forget(actor, chat, switches, text):
            turn.events.append(event)
        given = snapshots.choose_notes(chat, switches, model, text, again) if model else snapshots.Given()
        record = given.as_record() | ({"saved": str(saved)} if saved else {})
        if model and model.connected:  # Any other name is the caller's text, which is never stored unencrypted.
            record["model"] = model.name
        if model and not model.local:
            record["outside"] = model.destination
        with transaction.atomic():
            if again:
                actions.record_regeneration(chat, again, record, **given.chat_changes)
            else:
                message = actions.draft(actor, chat, switches, Message.Role.USER, text)
                message.id, message.given, message.fingerprint = message_id, record, fingerprint
                message.learning = message.learning if learn else None
                actions.store(chat, switches, message, **given.chat_changes)
                recall.count_uses(switches.memory, given.newly_chosen)
    except STORAGE_FAILURES:
        # This applies even if only the record failed. Notes are never sent without a record that the person can see.
        log.exception("A turn went without memory.")
        turn.withheld = Reason.UNAVAILABLE
        return turn
    turn.standing = framing.STANDING.around(wording.text for wording in given.standing)
    turn.recalled = framing.RECALLED.around(wording.text for wording in given.recalled)
    turn.sent, turn.withheld, turn.message = recall.ids(given.standing + given.recalled), given.withheld, message_id
    return turn
