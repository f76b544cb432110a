from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Token
from chats.models import TEMPORARY_LIFE, Chat, Message
from core.exceptions import NotFound
from core.sql import find_row
from projects.models import Project


def visible(actor: Actor) -> QuerySet[Chat]:
    """A temporary chat is gone when its time is up, whether or not it has been deleted yet."""
    chats = actor.person.chats.exclude(temporary=True, created_at__lt=timezone.now() - TEMPORARY_LIFE)
    return chats.filter(project=actor.project_id) if actor.project_id else chats


def get(actor: Actor, chat_id: UUID) -> Chat:
    chat = find(actor, chat_id)
    if chat is None:
        raise NotFound("chat")
    return chat


def find(actor: Actor, chat_id: UUID | None = None, key: str | None = None) -> Chat | None:
    """One of the `visible` chats, by its id or by its key."""
    person = actor.person
    chat = find_row(Chat, person=person.pk, pk=chat_id) if chat_id else find_row(Chat, person=person.pk, key=key)
    if chat is None or chat.has_expired or actor.project_id not in (None, chat.project_id):
        return None
    chat.person = person
    if chat.project_id:
        if (project := find_row(Project, pk=chat.project_id)) is None:
            return None
        project.person, chat.project = person, project
    return chat if may_reach(actor, chat) else None


def may_reach(actor: Actor, chat: Chat) -> bool:
    """A chat token reaches only the chats that were started under its name."""
    return not (actor.token and actor.token.scope == Token.Scope.CHAT) or chat.app == actor.app


def recent(actor: Actor, archived: bool = False) -> QuerySet[Chat]:
    return visible(actor).filter(temporary=False, archived=archived).defer("standing").order_by("-updated_at")


def messages(chat: Chat) -> list[Message]:
    return list(chat.messages.defer("given").order_by("number"))


def last_turn(chat: Chat) -> Message | None:
    return chat.messages.filter(role=Message.Role.USER).order_by("-number").first()


def text_of(chat: Chat, message: Message) -> str:
    """Text is gone when its time is up, whether or not it has been dropped yet."""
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
    return describe(chat) | {"messages": [describe_message(chat, message) for message in messages(chat)]}


def export(actor: Actor) -> list[dict[str, Any]]:
    return [
        describe_whole(chat) | {"memory_enabled": chat.memory_enabled, "send_outside": chat.send_outside}
        for chat in visible(actor).order_by("created_at")
    ]
