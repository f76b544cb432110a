"""One request through the gateway: its turn, and the record of its answer."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pydantic_core
from django.urls import reverse

from accounts import installation
from accounts.actor import Actor
from chats import actions, commands, consent, prompts, turns
from chats.models import Chat
from chats.turns import Turn
from core.exceptions import STORAGE_FAILURES, Forbidden
from gateway import chat_matching, message_text
from gateway.chat_matching import Transcript
from gateway.headers import ChatHeaders
from language.commands import to_remember
from memory.policy import LanguageModel, Reason, Switches
from providers.catalogue import ConnectedModel

NO_MEMORY = {"type": "refused", "detail": "This chat has no memory."}
log = logging.getLogger(__name__)


@dataclass
class Exchange:
    served: ConnectedModel
    memory: str  # A response header reports this outcome for memory.
    payload: bytes = b""  # The model server gets this request body.
    actor: Actor | None = None
    chat: Chat | None = None
    transcript: Transcript | None = None
    turn: Turn | None = None

    @property
    def headers(self) -> dict[str, str]:
        headers = {"X-Remembrancer-Memory": self.memory}
        if self.chat:
            headers["X-Remembrancer-Chat"] = str(self.chat.pk)
        if self.turn and self.turn.withhold_answers:
            headers["X-Remembrancer-Earlier-Answers"] = "withheld"
        return headers

    def close(self, answer: str, failed: bool) -> None:
        """Record the answer. It has reached the client, or is about to, so a failure here must not stop it."""
        if not (self.actor and self.chat and self.transcript and self.turn and self.turn.message):
            return
        if failed and self.transcript.is_opening:
            try:
                chat_matching.record_failure(self.transcript, self.turn.message)
            except STORAGE_FAILURES:
                log.exception("A failed answer could not be noted.")
        elif answer:
            actions.record_answer(self.actor, self.chat.pk, answer, self.served.model, self.transcript.answered(answer))


def begin(actor: Actor | None, headers: Mapping[str, str], request: dict[str, Any], served: ConnectedModel) -> Exchange:
    exchange = Exchange(served, memory="task")
    messages = _with_memory(exchange, actor, ChatHeaders.of(headers), request)
    exchange.payload = pydantic_core.to_json(request | {"model": served.offer.name, "messages": messages})
    return exchange


def _with_memory(
    exchange: Exchange, actor: Actor | None, chat_headers: ChatHeaders, request: dict[str, Any]
) -> prompts.Messages:
    """Take the request's turn, if it is one. Returns the messages that the model gets."""
    messages, model = request["messages"], exchange.served.model
    said = next((message for message in reversed(messages) if message.get("role") == "user"), None)
    if said is None or chat_headers.task or message_text.is_task(messages, bool(request.get("stream"))):
        if actor and chat_headers.chat and not model.local:
            _require_consent_for_task(actor, chat_headers, model)
        return messages
    if actor is None or chat_headers.channel:
        exchange.memory = "channel" if chat_headers.channel else "guest"
        return _without_memory(messages, said, NO_MEMORY)
    try:
        transcript = Transcript(actor, chat_headers, messages)
        match = chat_matching.find(actor, chat_headers, transcript)
        turn = turns.take(
            actor, match.chat, transcript.words, model, again=match.again, fingerprint=transcript.now, learn=match.learn
        )
        closing = prompts.joined(turn.recalled, prompts.status(turn.events, _chooser(turn)))
    except STORAGE_FAILURES:
        log.exception("A request went through the gateway without memory.")
        exchange.memory = Reason.UNAVAILABLE
        return _without_memory(messages, said, commands.NOT_SAVED)
    if turn.withhold_answers:
        messages = consent.without_others_answers(match.chat, model, messages)
    exchange.memory = turn.withheld or ("sent" if turn.sent else "none")
    exchange.actor, exchange.chat, exchange.transcript, exchange.turn = actor, match.chat, transcript, turn
    return prompts.with_memory(messages, turn.instructions, turn.standing, closing)


def _require_consent_for_task(actor: Actor, chat_headers: ChatHeaders, model: LanguageModel) -> None:
    """An app's request for a title or tags quotes the chat inside one message, where no answer can be left out."""
    chat = chat_matching.find_by_header(actor, chat_headers, Transcript(actor, chat_headers, [{"role": "user"}]))
    if chat and consent.withholds_answers(chat, Switches.of(actor), model):
        raise Forbidden("This chat's answers may quote notes, which this outside model may not get.", "earlier_answers")


def _without_memory(messages: prompts.Messages, said: dict[str, Any], refusal: commands.Event) -> prompts.Messages:
    asks_to_remember = to_remember(message_text.own_words(said))
    return prompts.with_memory(messages, "", "", prompts.status([refusal], "")) if asks_to_remember else messages


def _chooser(turn: Turn) -> str:
    ids = ",".join(str(note.id) for event in turn.events for note in event.get("matches", ()))
    return f"at {installation.address()}{reverse('memory:page')}?forget={ids}" if ids else ""
