"""Making, changing and deleting chats and their messages."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts import storage
from accounts.actor import Actor
from accounts.errors import NotFound
from chats import queries
from chats.models import Chat, Message
from memory import erasing
from memory.policy import Switches, Use
from memory.text.tidy import tidy
from projects import queries as projects

# How long another app's text is kept. It has its own transcript, and this leaves a margin under a day.
TEXT_LIFE = timedelta(hours=23)


@transaction.atomic
def create(
    actor: Actor,
    title: str = "",
    project: UUID | None = None,
    temporary: bool = False,
    messages: Sequence[dict[str, Any]] = (),
) -> tuple[Chat, list[Message]]:
    chat = Chat(person=actor.person, project=projects.resolve(actor, project), temporary=temporary)
    chat.title, chat.app = tidy(title), actor.app
    chat.save(force_insert=True)
    if not messages:
        return chat, []
    switches = Switches.of(actor)
    return chat, Message.objects.bulk_create([draft(chat, switches, **message) for message in messages])


def update(actor: Actor, chat_id: UUID, title: str | None = None, archived: bool | None = None) -> Chat:
    chat = queries.get(actor, chat_id)
    if title is not None:
        chat.title = tidy(title)
    if archived is not None:
        chat.archived = archived
    chat.save(update_fields=["sealed_title", "archived"])
    return chat


@transaction.atomic
def delete(actor: Actor, chat_id: UUID) -> None:
    chat = queries.get(actor, chat_id)
    erasing.unlink_chat(actor, chat.pk)
    chat.delete()
    storage.scrub_after_commit()


def record(actor: Actor, chat_id: UUID, role: str, content: str | None) -> Message:
    chat = queries.get(actor, chat_id)
    message = draft(chat, Switches.of(actor), role, content)
    store(chat, message)
    return message


def draft(
    chat: Chat, switches: Switches, role: str, content: str | None, created_at: datetime | None = None
) -> Message:
    now = timezone.now()
    message = Message(chat=chat, person=chat.person, role=role, created_at=created_at or now)
    message.off_record = switches.blocked(Use.SAVE, chat) is not None
    from_other_app = bool(chat.sealed_app)
    if from_other_app and message.off_record:
        return message  # nothing will be learned from its text, so there is no reason to keep it
    message.content = content or ""
    if from_other_app and not switches.memory.search_past_chats:
        message.drop_at = now + TEXT_LIFE
    return message


@transaction.atomic
def store(chat: Chat, message: Message, **changes: Any) -> None:
    """Add a message to its chat, along with changes to the chat's own fields."""
    if not Chat.objects.filter(pk=chat.pk).update(updated_at=timezone.now(), **changes):
        raise NotFound("chat")
    message.save(force_insert=True)
