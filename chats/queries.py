from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Token
from chats.models import TEMPORARY_LIFETIME, Chat, Message
from core.damaged_rows import readable
from core.exceptions import NotFound
from core.sql import find_row
from projects.models import Project

MAX_LOADED = 4 * 1024 * 1024  # This many bytes of messages are loaded at a time.


def client_fields(token: Token | None) -> dict[str, Any]:
    """Return the fields that tie a chat to the client that uses this token."""
    if token is None:
        return {"client": Chat.Client.PAGE}
    if token.shared_app_id:
        return {"client": Chat.Client.SHARED_APP, "shared_app_id": token.shared_app_id}
    return {"client": Chat.Client.TOKEN, "token_id": token.pk}


def visible(actor: Actor) -> QuerySet[Chat]:
    """Return the chats that the actor may see. An expired temporary chat is excluded, even if it is not deleted yet."""
    return actor.person.chats.filter(**_access_filter(actor)).exclude(
        temporary=True, created_at__lt=timezone.now() - TEMPORARY_LIFETIME
    )


def get(actor: Actor, chat_id: UUID) -> Chat:
    chat = find(actor, chat_id)
    if chat is None:
        raise NotFound("chat")
    return chat


def find(actor: Actor, chat_id: UUID | None = None, key: str | None = None) -> Chat | None:
    """Return one of the `visible` chats, by its id or by its key."""
    person = actor.person
    chat = find_row(Chat, person=person.pk, pk=chat_id) if chat_id else find_row(Chat, person=person.pk, key=key)
    if (
        chat is None
        or chat.has_expired
        or any(getattr(chat, name) != value for name, value in _access_filter(actor).items())
    ):
        return None
    chat.person = person
    if chat.project_id:
        if (project := find_row(Project, pk=chat.project_id)) is None:
            return None
        project.person, chat.project = person, project
    return chat


def messages(chat: Chat, latest_first: bool = False) -> Iterator[Message]:
    """Yield the messages in batches, because a chat can be of any size."""
    ordered = chat.messages.defer("given").order_by("-number" if latest_first else "number")
    batch: list[int] = []
    size = 0
    for number, length in list(ordered.values_list("number", Length("sealed_content"))):
        batch.append(number)
        if (size := size + length) > MAX_LOADED or len(batch) == 500:
            yield from readable(ordered.filter(number__in=batch))
            batch, size = [], 0
    yield from readable(ordered.filter(number__in=batch))


def recent(actor: Actor, archived: bool = False) -> QuerySet[Chat]:
    return visible(actor).filter(temporary=False, archived=archived).defer("standing").order_by("-updated_at")


def last_turn(chat: Chat) -> Message | None:
    return chat.messages.filter(role=Message.Role.USER).order_by("-number").first()


def text_of(chat: Chat, message: Message) -> str:
    """Return the message's text. Expired text reads as empty, even if it is not dropped yet."""
    message.person = chat.person
    return "" if message.drop_at and message.drop_at <= timezone.now() else message.content


def count_in(actor: Actor, project: Project) -> int:
    return visible(actor).filter(project=project).count()


def describe(chat: Chat) -> dict[str, Any]:
    return {
        "id": chat.pk,
        "title": chat.title,
        "app": chat.app,
        "project": chat.project_id,
        "temporary": chat.temporary,
        "archived": chat.archived,
        "created_at": chat.created_at,
        "updated_at": chat.updated_at,
    }


def describe_message(chat: Chat, message: Message) -> dict[str, Any]:
    return {"id": message.id, "role": message.role, "content": text_of(chat, message), "created_at": message.created_at}


def describe_whole(chat: Chat) -> dict[str, Any]:
    """Describe a chat with its messages, which are an iterator for `stream_json`."""
    return describe(chat) | {"messages": (describe_message(chat, message) for message in messages(chat))}


def export(actor: Actor) -> Iterator[dict[str, Any]]:
    for chat in readable(visible(actor).defer("standing").order_by("created_at")):
        yield describe_whole(chat) | {"memory_enabled": chat.memory_enabled, "send_outside": bool(chat.consented_to)}


def _access_filter(actor: Actor) -> dict[str, Any]:
    """Return the field values that a chat needs for this actor to access it.

    A chat token sees only chats it started.
    """
    is_chat_token = actor.token and actor.token.scope == Token.Scope.CHAT
    tied = {"project_id": actor.project_id} if actor.project_id else {}
    return tied | (client_fields(actor.token) if is_chat_token else {})


def turns(chat: Chat) -> QuerySet[Message]:
    return chat.messages.filter(given__isnull=False).order_by("-number")


def last_record(chat: Chat) -> dict[str, Any]:
    """Return the record of what the last turn gave the model."""
    record = turns(chat).values_list("given", flat=True).first()
    return record if isinstance(record, dict) else {}
