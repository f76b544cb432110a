"""A conversation from a data export, and the steps that the ChatGPT and Claude readers share to build one."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from transfer.formats.common.json_values import as_label, as_text, first_time

MAX_TITLE = 200
MAX_KEY = 100
Role = Literal["user", "assistant"]
RawMessage = tuple[Role, str, datetime | None]
ROLES: dict[str, Role] = {"user": "user", "human": "user", "assistant": "assistant"}


@dataclass(frozen=True)
class ConversationMessage:
    role: Role
    text: str
    created_at: datetime


@dataclass(frozen=True)
class Conversation:
    source: str
    key: str  # is the same in every export that holds this conversation
    title: str
    created_at: datetime
    messages: list[ConversationMessage]


def build_conversation(
    source: str, key: str, title: Any, started: Any, raw: Iterable[RawMessage]
) -> Conversation | None:
    """Return None if no message has any text. A message with no time takes that of the one before it."""
    said = [(role, text.strip(), time) for role, text, time in raw if text.strip()]
    if not said:
        return None
    created_at = latest = first_time(started) or next((time for _, _, time in said if time), datetime.now(UTC))
    messages = []
    for role, text, time in said:
        latest = time or latest
        messages.append(ConversationMessage(role, text, latest))
    if not 0 < len(key) <= MAX_KEY:
        key = hashlib.sha256((key or repr([(role, text) for role, text, _ in said])).encode()).hexdigest()
    return Conversation(source, key, as_label(title, MAX_TITLE) or "Untitled", created_at, messages)


def branch_to(nodes: dict[str, dict[str, Any]], last: str, link: str) -> list[dict[str, Any]]:
    """Return the nodes from the root to `last`. If the links form a loop, the walk stops when a node repeats."""
    walked: dict[str, dict[str, Any]] = {}
    while last in nodes and last not in walked:
        walked[last] = nodes[last]
        last = as_text(nodes[last].get(link))
    return list(walked.values())[::-1]
