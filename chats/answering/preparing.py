"""Takes the turn, and builds the prompt from the chat's transcript."""

import logging
from dataclasses import dataclass, field
from itertools import groupby
from uuid import UUID

from django.template.defaultfilters import truncatechars

from accounts.actor import Actor
from accounts.models import Installation
from chats import actions, prompts, queries, turns
from chats.answering import tools
from chats.models import Chat
from chats.turns import Turn
from core.exceptions import STORAGE_FAILURES, Refusal
from language.secrets import find_secrets
from providers import catalogue
from providers.catalogue import ConnectedModel

TITLE_LENGTH = 60
BYTES_A_TOKEN = 3
PROMPT_SHARE = 0.7  # of the window; the rest is for tools and the answer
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
) -> PreparedAnswer:
    """With no message, the last one is answered again. With no model, the turn is taken and nothing is asked.

    `earlier` stands in for the stored transcript, which is not kept for another app.
    """
    chat, served = queries.get(actor, chat_id), None
    if model is not None and (served := catalogue.find(Installation.current(), model)) is None:
        raise Refusal("model_not_found", "No connected server offers this model. Choose another.")
    again = queries.last_turn(chat) if message is None else None
    text = queries.text_of(chat, again) if again else message or ""
    if not text.strip():
        raise Refusal("invalid", "There is no message to answer.")
    if (
        served
        and earlier is None
        and chat.sealed_app
        and not all(queries.text_of(chat, m) for m in queries.messages(chat))
    ):
        raise Refusal("transcript_dropped", "This chat's text is no longer kept here. Send its messages as `earlier`.")
    turn = turns.take(actor, chat, text, served.model if served else None, again=again)
    question, said = PreparedAnswer(actor, chat, turn, served), earlier or []
    try:
        if not (
            chat.sealed_title or chat.sealed_app or turn.events
        ):  # a title made of a command would outlive its note
            actions.update(actor, chat.pk, title=_title(text))
        if served:
            said = _transcript(chat, turn.message or (again.id if again else None)) if earlier is None else said
            question.offered = {} if turn.withheld else tools.offered(actor)
    except STORAGE_FAILURES:
        log.exception("A chat's transcript could not be read.")
    closing = prompts.joined(turn.recalled, prompts.status(turn.events, "in the list that the chat shows."))
    if served and served.window:
        taken = len(f"{turn.instructions}{turn.standing}{text}{closing}".encode())
        said = _latest(said, int(served.window * PROMPT_SHARE * BYTES_A_TOKEN) - taken)
    messages = _alternating([*said, {"role": "user", "content": text}])
    question.prompt = prompts.with_memory(messages, turn.instructions, turn.standing, closing)
    return question


def _title(message: str) -> str:
    opening = " ".join(message[: 10 * TITLE_LENGTH].split())
    secret = min(find_secrets(opening), default=None)
    return truncatechars(f"{opening[: secret[0]]}…" if secret else opening, TITLE_LENGTH)


def _transcript(chat: Chat, without: UUID | None) -> prompts.Messages:
    said = [message for message in queries.messages(chat) if message.role in ROLES and message.id != without]
    return [{"role": message.role, "content": text} for message in said if (text := queries.text_of(chat, message))]


def _latest(messages: prompts.Messages, room: int) -> prompts.Messages:
    """As many of the last messages as fit in so many bytes, from one of the person's on."""
    start = len(messages)
    for place in reversed(range(len(messages))):
        room -= len(messages[place]["content"].encode())
        if room < 0:
            break
        if place == 0 or messages[place]["role"] == "user":
            start = place
    return messages[start:]


def _alternating(messages: prompts.Messages) -> prompts.Messages:
    """Some models refuse two messages in a row from one role, as there are after a failed answer."""
    runs = groupby(messages, lambda message: message["role"])
    return [{"role": role, "content": prompts.joined(*(message["content"] for message in run))} for role, run in runs]
