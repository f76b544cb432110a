"""The tools that a model may call while it answers. Each call checks the switches again."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from accounts.actor import Actor
from chats import consent, queries
from chats.models import Chat
from core.exceptions import STORAGE_FAILURES, Refusal
from memory.policy import EXPLANATIONS, LanguageModel, Reason
from providers.completions import parsed

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ChatTool:
    name: str
    description: str
    argument: str
    activity: str  # The transcript shows this while the tool runs.
    run: Callable[[Actor, str, LanguageModel, Chat], str]
    is_offered: Callable[[Actor], bool] = lambda actor: True

    @property
    def declaration(self) -> dict[str, Any]:
        parameters = {"type": "object", "properties": {self.argument: {"type": "string"}}, "required": [self.argument]}
        return {
            "type": "function",
            "function": {"name": self.name, "description": self.description, "parameters": parameters},
        }


TOOLS: dict[str, ChatTool] = {}


def register(tool: ChatTool) -> None:
    TOOLS[tool.name] = tool


def offered(actor: Actor) -> dict[str, ChatTool]:
    return {name: tool for name, tool in TOOLS.items() if tool.is_offered(actor)}


def call(actor: Actor, chat: Chat, model: LanguageModel, tool: ChatTool, arguments: str) -> str:
    argument = parsed(arguments.encode()).get(tool.argument)
    if not isinstance(argument, str):
        return f"This tool takes one string, named {tool.argument}."
    try:
        chat = queries.get(actor, chat.pk)
        result = tool.run(actor, argument, model, chat)
        if changes := consent.sending_changes(chat, model):
            Chat.objects.filter(pk=chat.pk).update(**changes)
        return result
    except Refusal as refusal:
        return refusal.detail
    except STORAGE_FAILURES:
        log.exception("A tool went without memory.")
        return EXPLANATIONS[Reason.UNAVAILABLE]
