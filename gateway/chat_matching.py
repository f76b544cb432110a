"""Finds the chat that a request continues: by the app's id for it, or else by a keyed hash of its transcript."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import IntegrityError
from django.utils import timezone

from accounts.actor import Actor
from chats import actions, queries
from chats.models import MAX_MESSAGE, Chat, Message
from core.damaged_rows import CONVERSION_ERRORS
from gateway import message_text
from gateway.headers import ChatHeaders
from providers.messages import as_resent, texts_of

HALF = 32
CANDIDATES = 20
REGENERATION = timedelta(hours=1)


class Transcript:
    """The person's messages up to the last, each with the answer that came before it."""

    def __init__(self, actor: Actor, chat_headers: ChatHeaders, messages: list[dict[str, Any]]) -> None:
        token = actor.token
        assert token is not None
        self._cipher = actor.person.keyring.cipher
        self._app = f"shared {token.shared_app_id}" if token.shared_app_id else token.chat_salt or f"token {token.pk}"
        self._named = _digest(chat_headers.chat)
        self._digests: list[bytes] = []
        answer = ""
        for message in messages:
            if message.get("role") == "assistant":
                answer = "".join(texts_of(message))
            elif message.get("role") == "user":
                self.words = message_text.own_words(message)[:MAX_MESSAGE]
                self._digests += [_digest(answer), _digest(self.words)]
                answer = ""
        self.is_opening = len(self._digests) == 2 and messages[-1].get("role") != "tool"
        self.now, self.last_answer, self.last_message = (
            self._fingerprint(self._digests[:end]) for end in (None, -1, -2)
        )

    def answered(self, answer: str) -> str:
        return self._fingerprint([*self._digests, _digest(answer)])

    @property
    def unanswered(self) -> str:
        """This replaces `now` after the model server fails, so that the same request is then recognised as a retry."""
        return self.key(f"unanswered {self.now}")

    def key(self, text: str) -> str:
        return self._cipher.fingerprint(text.encode(errors="replace"), f"chat {self._app}")

    def _fingerprint(self, digests: list[bytes]) -> str:
        """Hash the transcript.

        The first half covers only the last two texts, for apps that omit a long chat's start.
        """
        halves = (
            self._cipher.fingerprint(b"".join([self._named, *part]), f"transcript {self._app}")
            for part in (digests[-2:], digests)
        )
        return "".join(half[:HALF] for half in halves)


@dataclass(frozen=True)
class ChatMatch:
    chat: Chat
    again: Message | None = None  # The request repeats this turn.
    learn: bool = True


def find(actor: Actor, chat_headers: ChatHeaders, transcript: Transcript) -> ChatMatch:
    if not chat_headers.chat:
        return _by_transcript(actor, chat_headers, transcript)
    chat = _by_id(actor, chat_headers.chat) or _get_or_create(actor, chat_headers, transcript.key(chat_headers.chat))
    if not _fits(chat, chat_headers):
        chat = _get_or_create(
            actor, chat_headers, transcript.key(f"{chat_headers.project} {chat_headers.temporary} {chat_headers.chat}")
        )
    latest = _latest(transcript.now, transcript.unanswered, transcript.last_answer)
    known = [message for message in latest if message.chat_id == chat.pk]
    again = next((message for message in known if message.role == Message.Role.USER), None)
    if known and not again:
        _cancel_learning_after(known[0])
    # An app may send each message alone. Then the same words, some turns later, are a new message.
    if again and transcript.is_opening and again.has_sequel:
        again = None
    return ChatMatch(chat, again)


def find_by_header(actor: Actor, chat_headers: ChatHeaders, transcript: Transcript) -> Chat | None:
    """Return the chat that the request's id names, if there is one. Nothing is created."""
    return _by_id(actor, chat_headers.chat) or queries.find(actor, key=transcript.key(chat_headers.chat))


def record_failure(transcript: Transcript, message_id: UUID) -> None:
    Message.objects.filter(fingerprint=transcript.now, id=message_id).update(fingerprint=transcript.unanswered)


def _cancel_learning_after(message: Any) -> None:
    """Cancel learning from the messages after this one. The person has edited them, so they are no longer evidence."""
    if message.has_sequel:
        Message.objects.filter(chat=message.chat_id, number__gt=message.number).update(learning=None)


def _by_id(actor: Actor, chat_id: str) -> Chat | None:
    """Return the chat with this id, made through the API. A shared app can access only the chats that it started."""
    with suppress(ValueError):
        if actor.token and not actor.token.shared_app_id:
            return queries.find(actor, UUID(chat_id))
    return None


def _get_or_create(actor: Actor, chat_headers: ChatHeaders, key: str) -> Chat:
    if chat := queries.find(actor, key=key):
        return chat
    try:
        return _start(actor, chat_headers, key)
    except IntegrityError:  # Another request has just created the chat, or it is an expired temporary chat.
        return queries.find(actor, key=key) or _start(actor, ChatHeaders("", chat_headers.project, True, False, False))


def _start(actor: Actor, chat_headers: ChatHeaders, key: str = "") -> Chat:
    return actions.create(actor, project=chat_headers.project, temporary=chat_headers.temporary, key=key)[0]


def _fits(chat: Chat, chat_headers: ChatHeaders) -> bool:
    return chat_headers.project in (None, chat.project_id) and chat.temporary >= chat_headers.temporary


def _by_transcript(actor: Actor, chat_headers: ChatHeaders, transcript: Transcript) -> ChatMatch:
    if transcript.is_opening:
        return _opening(actor, chat_headers, transcript)
    known = _latest(transcript.last_answer, transcript.now, transcript.last_message)
    # Among chats that are identical so far, prefer one that has not had this message yet.
    order = [(transcript.last_answer, False), (transcript.now, False), (transcript.now, True)]
    order += [(transcript.last_message, False), (transcript.last_answer, True), (transcript.last_message, True)]
    found = sorted(known, key=lambda message: order.index((message.fingerprint, message.has_sequel)))
    for message in found or _by_last_texts(transcript):
        chat = queries.find(actor, message.chat_id)
        if chat and _fits(chat, chat_headers):
            if message.fingerprint[:HALF] == transcript.now[:HALF]:
                return ChatMatch(chat, message)
            _cancel_learning_after(message)
            return ChatMatch(chat)
    return ChatMatch(_start(actor, chat_headers))


def _opening(actor: Actor, chat_headers: ChatHeaders, transcript: Transcript) -> ChatMatch:
    """Start a new chat, unless this retries one that got no answer.

    A possible regeneration is learned from only once.
    """
    learn = True
    for message in _latest(transcript.now, transcript.unanswered):
        if message.created_at < timezone.now() - REGENERATION:
            break
        chat = queries.find(actor, message.chat_id)
        if chat and (chat.project_id, chat.temporary) == (
            chat_headers.project or actor.project_id,
            chat_headers.temporary,
        ):
            failed = Message.objects.filter(fingerprint=transcript.unanswered, pk=message.pk)
            if message.fingerprint == transcript.unanswered and failed.update(fingerprint=transcript.now):
                return ChatMatch(chat, message)
            learn = message.off_record
            break
    return ChatMatch(_start(actor, chat_headers), learn=learn)


def _by_last_texts(transcript: Transcript) -> list[Any]:
    for fingerprint in (transcript.now, transcript.last_answer):
        start = fingerprint[:HALF]
        alike = _messages_where("BETWEEN %s AND %s", start + "0" * HALF, start + "f" * HALF)
        if found := [message for message in alike if not message.has_sequel]:
            return found
    return []


def _latest(*fingerprints: str) -> list[Any]:
    """Return the latest messages with these fingerprints.

    The hash is keyed, so they are this person's, from this app.
    """
    return _messages_where(f"IN ({', '.join(['%s'] * len(fingerprints))})", *fingerprints)


def _messages_where(fingerprint_is: str, *values: str) -> list[Any]:
    """Return the matching messages, latest first. `has_sequel` says whether the person wrote again in that chat.

    PostgreSQL keeps no statistics on fingerprints. With a plain ORDER BY number, it would scan every message.
    """
    sql = f"""
        SELECT number, id, chat_id, role, fingerprint, off_record, created_at, EXISTS (
            SELECT 1 FROM chats_message later
            WHERE later.chat_id = message.chat_id AND later.number > message.number AND later.role = 'user'
        ) AS has_sequel
        FROM chats_message message WHERE fingerprint {fingerprint_is} ORDER BY number + 0 DESC LIMIT {CANDIDATES}
    """
    try:
        return list(Message.objects.raw(sql, values))
    except CONVERSION_ERRORS:
        return []  # A damaged message matches nothing.


def _digest(text: str) -> bytes:
    return hashlib.sha256(as_resent(text).encode()).digest()
