"""What a model may look up while it answers. Each call passes the switches afresh."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from accounts.actor import Actor
from accounts.errors import STORAGE_FAILURES, Refusal
from chats import queries, sent, snapshots
from chats.connections.completions import parsed
from chats.history import searching
from chats.history import tool as history
from chats.models import Chat
from memory.files import reading
from memory.policy import EXPLANATIONS, Model, Reason

FILE_SHARE = 0.25  # of the window

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    argument: str
    activity: str  # what the transcript shows meanwhile
    run: Callable[[Actor, str, Model, Chat], str]

    @property
    def declaration(self) -> dict[str, Any]:
        parameters = {"type": "object", "properties": {self.argument: {"type": "string"}}, "required": [self.argument]}
        return {
            "type": "function",
            "function": {"name": self.name, "description": self.description, "parameters": parameters},
        }


def _read_file(actor: Actor, path: str, model: Model, chat: Chat) -> str:
    """From the chat's snapshot. As in a turn, notes are not sent without a record of it."""
    memory = reading.readable(actor, model, chat)
    view = snapshots.view_of(chat, memory)
    text, wordings = reading.open_file(view, memory, chat.project, path, int(model.window * FILE_SHARE))
    sent.record_looked_up(chat, sent.BROWSED, snapshots.names(wordings))
    return text


def _search(actor: Actor, query: str, model: Model, chat: Chat) -> str:
    search = searching.for_model(actor, query, model, chat.project, chat, without=chat.pk)
    sent.record_looked_up(chat, sent.QUOTED, [f"{result.chat} {result.message}" for result in search.results])
    return history.as_text(actor, search, without=chat.pk)


READ_FILE = Tool("read_memory_file", reading.DESCRIPTION, "path", "Browsing memories", _read_file)
SEARCH = Tool("search_past_chats", history.DESCRIPTION, "query", "Searching past chats", _search)


def offered(actor: Actor) -> dict[str, Tool]:
    return {tool.name: tool for tool in ([READ_FILE, SEARCH] if history.is_offered(actor) else [READ_FILE])}


def call(actor: Actor, chat: Chat, model: Model, tool: Tool, arguments: str) -> str:
    argument = parsed(arguments.encode()).get(tool.argument)
    if not isinstance(argument, str):
        return f"This tool takes one string, named {tool.argument}."
    try:
        return tool.run(actor, argument, model, queries.get(actor, chat.pk))
    except Refusal as refusal:
        return refusal.detail
    except STORAGE_FAILURES:
        log.exception("A tool went without memory.")
        return EXPLANATIONS[Reason.UNAVAILABLE]
