"""Takes the turn, and builds the prompt from the chat's transcript."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, groupby
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.template.defaultfilters import truncatechars
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Installation
from chats import actions, consent, prompts, queries, turns
from chats.answering import tools
from chats.models import Chat
from chats.turns import Turn
from core.exceptions import STORAGE_FAILURES, Refusal
from language.secrets import find_secrets
from memory.policy import LanguageModel, Reason, Switches
from providers import catalogue
from providers.catalogue import ConnectedModel

TITLE_LENGTH = 60
BYTES_PER_TOKEN = 3
PROMPT_SHARE = 0.7  # The prompt gets this share of the window. Tools and the answer get the rest.
MAX_PROMPT = 8 * 1024 * 1024  # This limit in bytes holds however large the window is.
ROLES = ["system", "user", "assistant"]

log = logging.getLogger(__name__)


@dataclass
class PreparedAnswer:
    actor: Actor
    chat: Chat
    turn: Turn
    served: ConnectedModel | None
    prompt: prompts.Messages = field(default_factory=list)
    offered: dict[str, tools.ChatTool] = field(default_factory=dict)


def prepare(
    actor: Actor,
    chat_id: UUID,
    message: str | None = None,
    model: str | None = None,
    earlier: prompts.Messages | None = None,
    ask_first: bool = False,
) -> PreparedAnswer:
    """Take the turn and build the prompt.

    With no message, the last one is answered again. With no model, only the turn is taken. `earlier` replaces the
    stored transcript, which is not kept for another app.
    """
    chat, served = queries.get(actor, chat_id), None
    if model is not None and (served := catalogue.find(Installation.current(), model)) is None:
        raise Refusal("model_not_found", "No connected server offers this model. Choose another.")
    again = queries.last_turn(chat) if message is None else None
    text = queries.text_of(chat, again) if again else message or ""
    if not text.strip():
        raise Refusal("invalid", "There is no message to answer.")
    if served and earlier is None and _has_dropped_text(chat):
        raise Refusal("transcript_dropped", "This chat's text is no longer kept here. Send its messages as `earlier`.")
    if served and ask_first:
        _require_no_withheld_answers(actor, chat, served.model)

    turn = turns.take(actor, chat, text, served.model if served else None, again=again)
    prepared, said = PreparedAnswer(actor, chat, turn, served), []
    closing = prompts.joined(turn.recalled, prompts.status(turn.events, "in the list that the chat shows."))
    try:
        # A title made from a command would keep the note's text after the note is deleted.
        if not (chat.sealed_title or chat.is_from_other_app or turn.events):
            actions.update(actor, chat.pk, title=_title(text))
        if served:
            room = min(int((served.window or MAX_PROMPT) * PROMPT_SHARE * BYTES_PER_TOKEN), MAX_PROMPT)
            room -= len(f"{turn.instructions}{turn.standing}{text}{closing}".encode())
            stored = _transcript(chat, without=turn.message or (again.id if again else None))
            kept = _latest(stored if earlier is None else reversed(earlier), room)
            said = consent.without_others_answers(chat, served.model, kept) if turn.withhold_answers else kept
            prepared.offered = {} if turn.withheld else tools.offered(actor)
    except STORAGE_FAILURES:
        log.exception("A chat's transcript could not be read.")
    messages = _alternating([*said, {"role": "user", "content": text}])
    prepared.prompt = prompts.with_memory(messages, turn.instructions, turn.standing, closing)
    return prepared


def _has_dropped_text(chat: Chat) -> bool:
    dropped = Q(sealed_content=b"") | Q(drop_at__lte=timezone.now())
    return chat.is_from_other_app and chat.messages.filter(dropped).exists()


def _require_no_withheld_answers(actor: Actor, chat: Chat, model: LanguageModel) -> None:
    if model.local or not chat.notes_sent_to:
        return
    consent.claim(chat, model)
    if consent.withholds_answers(chat, switches := Switches.of(actor), model):
        raise Refusal(
            "earlier_answers",
            "Earlier answers in this chat may quote your notes, and this model runs outside your machines.",
            may_consent=switches.outside_reason(chat, model) is Reason.OUTSIDE_ASK,
        )


def _title(message: str) -> str:
    opening = " ".join(message[: 10 * TITLE_LENGTH].split())
    secret = min(find_secrets(opening), default=None)
    return truncatechars(f"{opening[: secret[0]]}…" if secret else opening, TITLE_LENGTH)


def _transcript(chat: Chat, without: UUID | None) -> Iterator[dict[str, Any]]:
    """Yield the chat's messages, latest first."""
    for message in queries.messages(chat, latest_first=True):
        if message.role in ROLES and message.id != without and (text := queries.text_of(chat, message)):
            yield {"role": message.role, "content": text}


def _latest(latest_first: Iterable[dict[str, Any]], room: int) -> prompts.Messages:
    """Return the latest messages that fit in `room` bytes.

    If some are left out, the result starts with a user message.
    """
    kept: prompts.Messages = []
    for message in latest_first:
        if (room := room - len(message["content"].encode())) < 0:
            return list(dropwhile(lambda each: each["role"] != "user", reversed(kept)))
        kept.append(message)
    return kept[::-1]


def _alternating(messages: prompts.Messages) -> prompts.Messages:
    """Join consecutive messages from one role. A failed answer causes them, and some models refuse them."""
    runs = groupby(messages, lambda message: message["role"])
    return [{"role": role, "content": prompts.joined(*(message["content"] for message in run))} for role, run in runs]
