from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.errors import NotFound
from chats.models import TEMPORARY_LIFE, Chat, Message
from projects.models import Project


def visible(actor: Actor) -> QuerySet[Chat]:
    """A temporary chat is gone when its time is up, whether or not it has been deleted yet."""
    chats = actor.person.chats.exclude(temporary=True, created_at__lt=timezone.now() - TEMPORARY_LIFE)
    return chats.filter(project=actor.project_id) if actor.project_id else chats


def get(actor: Actor, chat_id: UUID) -> Chat:
    chat = visible(actor).select_related("project").filter(pk=chat_id).first()
    if chat is None:
        raise NotFound("chat")
    if chat.project:
        chat.project.person = actor.person
    return chat


def recent(actor: Actor, archived: bool = False) -> QuerySet[Chat]:
    return visible(actor).filter(temporary=False, archived=archived).defer("standing").order_by("-updated_at")


def messages(chat: Chat) -> list[Message]:
    found = list(chat.messages.defer("given").order_by("number"))
    now = timezone.now()
    for message in found:
        message.person = chat.person
        if message.drop_at and message.drop_at <= now:
            message.content = ""
    return found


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


def describe_message(message: Message) -> dict[str, Any]:
    return {"id": message.id, "role": message.role, "content": message.content, "created_at": message.created_at}


def describe_whole(chat: Chat) -> dict[str, Any]:
    return describe(chat) | {"messages": [describe_message(message) for message in messages(chat)]}


def export(actor: Actor) -> list[dict[str, Any]]:
    return [
        describe_whole(chat) | {"memory_enabled": chat.memory_enabled, "send_outside": chat.send_outside}
        for chat in visible(actor).order_by("created_at")
    ]
