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
        """Stands for `now` once the model server has failed, so that the next such request is known for a retry."""
        return self.key(f"unanswered {self.now}")

    def key(self, text: str) -> str:
        return self._cipher.fingerprint(text.encode(errors="replace"), f"chat {self._app}")

    def _fingerprint(self, digests: list[bytes]) -> str:
        """The first half covers only the last two texts, for apps that leave a long chat's beginning out."""
        halves = (
            self._cipher.fingerprint(b"".join([self._named, *part]), f"transcript {self._app}")
            for part in (digests[-2:], digests)
        )
        return "".join(half[:HALF] for half in halves)


@dataclass(frozen=True)
class ChatMatch:
    chat: Chat
    again: Message | None = None  # this request repeats that turn
    learn: bool = True


def find(actor: Actor, chat_headers: ChatHeaders, transcript: Transcript) -> ChatMatch:
    if not chat_headers.chat:
        return _by_transcript(actor, chat_headers, transcript)
    chat = _own(actor, chat_headers.chat) or _keyed(actor, chat_headers, transcript.key(chat_headers.chat))
    if not _fits(chat, chat_headers):
        chat = _keyed(
            actor, chat_headers, transcript.key(f"{chat_headers.project} {chat_headers.temporary} {chat_headers.chat}")
        )
    latest = _latest(transcript.now, transcript.unanswered, transcript.last_answer)
    known = [message for message in latest if message.chat_id == chat.pk]
    again = next((message for message in known if message.role == Message.Role.USER), None)
    if known and not again:
        _withdraw_after(known[0])
    # An app may send each message alone. Then the same words, some turns later, are a new message.
    if again and transcript.is_opening and again.has_sequel:
        again = None
    return ChatMatch(chat, again)


def note_failure(transcript: Transcript, message_id: UUID) -> None:
    Message.objects.filter(fingerprint=transcript.now, id=message_id).update(fingerprint=transcript.unanswered)


def _withdraw_after(message: Any) -> None:
    """The person has edited what came after this message, so the earlier wording is no longer evidence."""
    if message.has_sequel:
        Message.objects.filter(chat=message.chat_id, number__gt=message.number).update(learning=None)


def _own(actor: Actor, chat_id: str) -> Chat | None:
    """A chat made through the API. A shared app reaches only the chats that it started."""
    with suppress(ValueError):
        if actor.token and not actor.token.shared_app_id:
            return queries.find(actor, UUID(chat_id))
    return None


def _keyed(actor: Actor, chat_headers: ChatHeaders, key: str) -> Chat:
    if chat := queries.find(actor, key=key):
        return chat
    try:
        return _start(actor, chat_headers, key)
    except IntegrityError:  # another request has just started it, or it is a temporary chat whose time is up
        return queries.find(actor, key=key) or _start(actor, ChatHeaders("", chat_headers.project, True, False, False))


def _start(actor: Actor, chat_headers: ChatHeaders, key: str = "") -> Chat:
    return actions.create(actor, project=chat_headers.project, temporary=chat_headers.temporary, key=key)[0]


def _fits(chat: Chat, chat_headers: ChatHeaders) -> bool:
    return chat_headers.project in (None, chat.project_id) and chat.temporary >= chat_headers.temporary


def _by_transcript(actor: Actor, chat_headers: ChatHeaders, transcript: Transcript) -> ChatMatch:
    if transcript.is_opening:
        return _opening(actor, chat_headers, transcript)
    known = _latest(transcript.last_answer, transcript.now, transcript.last_message)
    # Of chats that have run alike so far, one that still waits for this message takes it.
    order = [(transcript.last_answer, False), (transcript.now, False), (transcript.now, True)]
    order += [(transcript.last_message, False), (transcript.last_answer, True), (transcript.last_message, True)]
    found = sorted(known, key=lambda message: order.index((message.fingerprint, message.has_sequel)))
    for message in found or _by_last_texts(transcript):
        chat = queries.find(actor, message.chat_id)
        if chat and _fits(chat, chat_headers):
            if message.fingerprint[:HALF] == transcript.now[:HALF]:
                return ChatMatch(chat, message)
            _withdraw_after(message)
            return ChatMatch(chat)
    return ChatMatch(_start(actor, chat_headers))


def _opening(actor: Actor, chat_headers: ChatHeaders, transcript: Transcript) -> ChatMatch:
    """A new chat, unless it retries one that got no answer. It may be a regeneration, so it is learned from once."""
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
    """A fingerprint is keyed, so only this person's messages from this app can have it."""
    return _messages_where(f"IN ({', '.join(['%s'] * len(fingerprints))})", *fingerprints)


def _messages_where(fingerprint_is: str, *values: str) -> list[Any]:
    """Latest first, each with `has_sequel`: whether the person has written again in its chat.

    PostgreSQL keeps no statistics of fingerprints. Ordered by the bare number, it would walk every message.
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
        return []  # a damaged message is not recognised


def _digest(text: str) -> bytes:
    return hashlib.sha256(as_resent(text).encode()).digest()
