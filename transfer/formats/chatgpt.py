"""Reads ChatGPT's data export: its conversations, and the memories that it saved during them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from transfer.formats.common.conversations import ROLES, Conversation, RawMessage, Role, branch_to, build_conversation
from transfer.formats.common.entries import ImportEntry, MemoryRecord
from transfer.formats.common.json_values import as_dict, as_list, as_text, date_fields, first_time

MAYBE_DELETED = "ChatGPT saved this in a chat. You may have deleted it there since."
ASKS_TO_FORGET = "This looks like a request to forget something, which ChatGPT saved in a chat."

# ChatGPT marks citations and names with private-use characters, which its own page turns into links.
_ENTITY = re.compile('\ue200entity\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_CITATION = re.compile(" ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【[\\d:]+†[^【】]*】")


def is_conversation(record: Any) -> bool:
    return "mapping" in as_dict(record)


def read_conversation(record: dict[str, Any]) -> Conversation | None:
    key = as_text(record.get("conversation_id")) or as_text(record.get("id"))
    return build_conversation("ChatGPT", key, record.get("title"), record.get("create_time"), _visible_messages(record))


def read_memories(record: dict[str, Any], seen: set[str]) -> Iterator[MemoryRecord]:
    """Yield what ChatGPT saved in this conversation, even on an abandoned branch. Texts in `seen` are skipped."""
    for node in as_dict(record.get("mapping")).values():
        message = as_dict(as_dict(node).get("message"))
        if message.get("recipient") != "bio" or _role(message) != "assistant":
            continue
        content = as_dict(message.get("content"))
        text = _joined_parts(content) or as_text(content.get("text"))
        if text not in seen:
            seen.add(text)
            warning = ASKS_TO_FORGET if text.lstrip().lower().startswith("forget ") else MAYBE_DELETED
            fields = date_fields(message.get("create_time"), record.get("create_time"))
            yield MemoryRecord(ImportEntry(0, text, fields=fields, doubtful=warning))


def _visible_messages(record: dict[str, Any]) -> Iterator[RawMessage]:
    nodes = {key: as_dict(node) for key, node in as_dict(record["mapping"]).items()}
    last = as_text(record.get("current_node"))
    for node in branch_to(nodes, last if last in nodes else _newest_leaf(nodes), "parent"):
        message = as_dict(node.get("message"))
        if (role := _role(message)) and _is_shown(message):
            text = _joined_parts(message["content"])
            if role == "assistant":
                text = _CITATION.sub("", _ENTITY.sub(r"\1", text))
            yield role, text, first_time(message.get("create_time"))


def _role(message: dict[str, Any]) -> Role | None:
    return ROLES.get(as_text(as_dict(message.get("author")).get("role")))


def _is_shown(message: dict[str, Any]) -> bool:
    about, content = as_dict(message.get("metadata")), message.get("content")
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
        part.get("text") if as_dict(part).get("content_type") == "audio_transcription" else part
        for part in as_list(content.get("parts"))
    ]
    return "\n".join(filter(None, map(as_text, parts)))


def _newest_leaf(nodes: dict[str, dict[str, Any]]) -> str:
    parents = {as_text(node.get("parent")) for node in nodes.values()}
    never = datetime.min.replace(tzinfo=UTC)
    leaves = [key for key in nodes if key not in parents] or list(nodes)
    times = {
        key: first_time(as_dict(nodes[key].get("message")).get("create_time")) or never for key in reversed(leaves)
    }
    return max(times, key=times.__getitem__, default="")
