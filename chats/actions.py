"""Creates, changes and deletes chats and their messages."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Installation
from chats import consent, queries
from chats.models import Chat, Message
from chats.signals import chats_hidden_or_shown
from core import secure_delete
from core.exceptions import STORAGE_FAILURES, NotFound
from core.models import DeletionReason
from core.pacing import give_way
from core.sql import insert_rows, update_row
from language.tidy import tidy
from memory import erasing
from memory.policy import LanguageModel, Switches, Use
from projects import queries as projects

# Another app has its own transcript, so its text is kept only this long. That leaves a margin under a day.
TEXT_LIFETIME = timedelta(hours=23)
IDLE = timedelta(minutes=5)
SEARCHED_ROLES = (Message.Role.USER, Message.Role.ASSISTANT)

log = logging.getLogger(__name__)


def create(
    actor: Actor,
    title: str = "",
    project: UUID | None = None,
    temporary: bool = False,
    messages: Sequence[dict[str, Any]] = (),
    key: str = "",
) -> tuple[Chat, list[Message]]:
    chat = Chat(person=actor.person, temporary=temporary, key=key, **queries.client_fields(actor.token))
    chat.project = projects.resolve(actor, project)
    chat.title, chat.app = tidy(title), actor.app
    if not messages:
        with transaction.atomic():  # The savepoint lets a caller's transaction survive a duplicate key.
            chat.save(force_insert=True)
        return chat, []

    def drafted(switches: Switches) -> Iterator[Message]:
        for message in messages:
            give_way()
            yield draft(actor, chat, switches, **message, learning=Message.Learning.ON_REQUEST)

    drafts = list(drafted(before := Switches.of(actor)))  # This is slow, so it runs before the transaction.
    with transaction.atomic():
        if not before.same_as(now := Switches.of(actor)):
            drafts = list(drafted(now))
        chat.save(force_insert=True)
        insert_rows(drafts)
    return chat, drafts


@transaction.atomic
def update(actor: Actor, chat_id: UUID, title: str | None = None, archived: bool | None = None) -> Chat:
    chat = queries.get(actor, chat_id)
    if title is not None:
        if chat.sealed_title:
            secure_delete.schedule(Chat, reason=DeletionReason.EXPIRY)
        chat.title = tidy(title)
    if archived is not None:
        chat.archived = archived
        chats_hidden_or_shown.send(Chat, actor=actor)
    chat.save(update_fields=["sealed_title", "app_key_number", "archived"])
    return chat


@transaction.atomic
def delete(actor: Actor, chat_id: UUID) -> None:
    chat = queries.get(actor, chat_id)
    erasing.unlink_chat(actor, chat.pk)
    chats_hidden_or_shown.send(Chat, actor=actor)
    secure_delete.delete(chat)


@transaction.atomic
def record(actor: Actor, chat_id: UUID, role: str, content: str | None, **hashes: str | None) -> Message:
    chat, switches = queries.get(actor, chat_id), Switches.of(actor)
    message = draft(actor, chat, switches, role, content)
    message.fingerprint, message.answer_hash = hashes.get("fingerprint"), hashes.get("answer_hash")
    store(chat, switches, message)
    return message


def record_answer(
    actor: Actor, chat_id: UUID, text: str, model: LanguageModel, fingerprint: str | None = None
) -> UUID | None:
    """Record an answer that is already on its way to the person. A failure here must not stop it."""
    try:
        with suppress(NotFound):
            answer_hash = None if model.local else consent.answer_hash(actor.person, model, text)
            role = Message.Role.ASSISTANT
            return record(actor, chat_id, role, text, fingerprint=fingerprint, answer_hash=answer_hash).id
    except STORAGE_FAILURES:
        log.exception("An answer could not be recorded.")
    return None


def draft(
    actor: Actor,
    chat: Chat,
    switches: Switches,
    role: str,
    content: str | None,
    created_at: datetime | None = None,
    learning: Message.Learning = Message.Learning.WAITING,
) -> Message:
    now = timezone.now()
    message = Message(chat=chat, person=chat.person, role=role, created_at=created_at or now)
    message.off_record = switches.blocked(Use.SAVE, chat) is not None
    learns = not message.off_record and (actor.token is None or actor.token.learns)
    if chat.is_from_other_app and not learns:
        message.off_record = True
        return message  # Another app's text is not stored if it will be neither learned from nor searched.
    if chat.is_from_other_app:
        message.app_key_number = chat.person.keyring.app_key_number
    message.content = content or ""
    if content and learns:
        message.learning = learning if role == Message.Role.USER else None
        message.to_index = switches.memory.search_past_chats and role in SEARCHED_ROLES
    if chat.is_from_other_app and not switches.memory.search_past_chats:
        message.drop_at = now + TEXT_LIFETIME
    return message


@transaction.atomic(savepoint=False)
def store(chat: Chat, switches: Switches, message: Message, **changes: Any) -> None:
    """Add a message to its chat, along with changes to the chat's own fields."""
    now = timezone.now()
    if not message.off_record:
        waits = switches.installation.learn_when == Installation.LearnWhen.IDLE
        changes["learn_at"] = now + IDLE if waits else now
    _touch(chat, now, changes)
    insert_rows([message])


def record_regeneration(chat: Chat, message: Message, given: dict[str, Any], **changes: Any) -> None:
    """Record the notes for a regenerated answer. If the message is the last one, delete its earlier answer."""
    _touch(chat, timezone.now(), changes)
    later = chat.messages.filter(number__gt=message.number)
    last = later.filter(role=Message.Role.USER).order_by("-number").first()
    if last is None:
        secure_delete.delete(later, DeletionReason.EXPIRY)
    chat.messages.filter(pk=message.pk).update(given=given)
    if last:  # "Memory in this chat" shows the last turn's record.
        chat.messages.filter(pk=last.pk).update(given=given | {"saved": (last.given or {}).get("saved")})


def _touch(chat: Chat, now: datetime, changes: dict[str, Any]) -> None:
    if not update_row(Chat, chat.pk, updated_at=now, **changes):
        raise NotFound("chat")
