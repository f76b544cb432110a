"""One conversation from ChatGPT's or Claude's data export, as the person saw it."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from language.tidy import tidy
from transfer.formats.loose import listed, moment, string, table

MAX_TITLE = 200
MAX_KEY = 100

Role = Literal["user", "assistant"]
_Line = tuple[Role, str, datetime | None]

_ROLES: dict[str, Role] = {"user": "user", "human": "user", "assistant": "assistant"}
# ChatGPT marks citations and names with private-use characters, which its own page turns into links.
_NAMED_THING = re.compile('\ue200entity\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_CITATION = re.compile(" ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【[\\d:]+†[^【】]*】")
_THINKING = re.compile(r"<antThinking>.*?(?:</antThinking>\s*|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Said:
    role: Role
    text: str
    created_at: datetime


@dataclass(frozen=True)
class Conversation:
    source: str
    key: str  # the same in every export that holds this conversation
    title: str
    created_at: datetime
    messages: list[Said]


def is_chatgpt(record: Any) -> bool:
    return "mapping" in table(record)


def is_claude(record: Any) -> bool:
    return "chat_messages" in table(record)


def read(record: Any) -> Conversation | None:
    """None if it is no conversation, or nothing visible was said in it."""
    if is_chatgpt(record):
        key = string(record.get("conversation_id")) or string(record.get("id"))
        return _conversation("ChatGPT", key, record.get("title"), record.get("create_time"), [*_chatgpt(record)])
    if is_claude(record):
        key = string(record.get("uuid"))
        return _conversation("Claude", key, record.get("name"), record.get("created_at"), [*_claude(record)])
    return None


def memory_writes(record: Any) -> Iterator[tuple[str, datetime | None]]:
    """What ChatGPT saved to its memory. A write stands even if its branch was abandoned."""
    for node in table(table(record).get("mapping")).values():
        message = table(table(node).get("message"))
        if message.get("recipient") == "bio" and _role(message) == "assistant":
            content = table(message.get("content"))
            text = _joined_parts(content) or string(content.get("text"))
            yield text, moment(message.get("create_time"), record.get("create_time"))


def _conversation(source: str, key: str, title: Any, started: Any, said: list[_Line]) -> Conversation | None:
    said = [(role, text.strip(), time) for role, text, time in said if text.strip()]
    if not said:
        return None
    created_at = latest = moment(started) or next((time for _, _, time in said if time), datetime.now(UTC))
    messages = []
    for role, text, time in said:
        latest = time or latest
        messages.append(Said(role, text, latest))
    if not 0 < len(key) <= MAX_KEY:
        key = hashlib.sha256((key or repr([(role, text) for role, text, _ in said])).encode()).hexdigest()
    return Conversation(source, key, tidy(string(title))[:MAX_TITLE].strip() or "Untitled", created_at, messages)


def _chatgpt(record: dict[str, Any]) -> Iterator[_Line]:
    nodes = {key: table(node) for key, node in table(record["mapping"]).items()}
    last = string(record.get("current_node"))
    for node in _branch(nodes, last if last in nodes else _newest_leaf(nodes), "parent"):
        message = table(node.get("message"))
        if (role := _role(message)) and _is_shown(message):
            text = _joined_parts(message["content"])
            if role == "assistant":
                text = _CITATION.sub("", _NAMED_THING.sub(r"\1", text))
            yield role, text, moment(message.get("create_time"))


def _role(message: dict[str, Any]) -> Role | None:
    return _ROLES.get(string(table(message.get("author")).get("role")))


def _is_shown(message: dict[str, Any]) -> bool:
    about, content = table(message.get("metadata")), message.get("content")
    return (
        isinstance(content, dict)
        and content.get("content_type") in (None, "text", "multimodal_text")
        and message.get("recipient") in (None, "all")
        and message.get("channel") in (None, "final")
        and not about.get("is_visually_hidden_from_conversation")
        and not about.get("is_user_system_message")
    )


def _joined_parts(content: dict[str, Any]) -> str:
    parts = [
        part.get("text") if table(part).get("content_type") == "audio_transcription" else part
        for part in listed(content.get("parts"))
    ]
    return "\n".join(filter(None, map(string, parts)))


def _newest_leaf(nodes: dict[str, dict[str, Any]]) -> str:
    parents = {string(node.get("parent")) for node in nodes.values()}
    never = datetime.min.replace(tzinfo=UTC)
    leaves = [key for key in nodes if key not in parents] or list(nodes)
    times = {key: moment(table(nodes[key].get("message")).get("create_time")) or never for key in reversed(leaves)}
    return max(times, key=times.__getitem__, default="")


def _branch(nodes: dict[str, dict[str, Any]], last: str, link: str) -> list[dict[str, Any]]:
    """The nodes from the first to `last`. A loop ends where it closes."""
    walked: dict[str, dict[str, Any]] = {}
    while last in nodes and last not in walked:
        walked[last] = nodes[last]
        last = string(nodes[last].get(link))
    return list(walked.values())[::-1]


def _claude(record: dict[str, Any]) -> Iterator[_Line]:
    messages = [table(message) for message in listed(record["chat_messages"])]
    by_id = {key: message for message in messages if (key := string(message.get("uuid")))}
    if any(string(message.get("parent_message_uuid")) in by_id for message in messages):  # older exports have no links
        last = string(record.get("current_leaf_message_uuid"))
        messages = _branch(by_id, last if last in by_id else next(reversed(by_id)), "parent_message_uuid")
    for message in messages:
        if role := _ROLES.get(string(message.get("sender"))):
            # `text` also holds thinking and stand-ins for tools, so it serves only where there are no blocks.
            blocks = listed(message.get("content")) or [{"type": "text", "text": message.get("text")}]
            texts = [string(block.get("text")) for block in map(table, blocks) if block.get("type") == "text"]
            text = "\n\n".join(filter(None, texts))
            yield role, _THINKING.sub("", text) if role == "assistant" else text, moment(message.get("created_at"))
