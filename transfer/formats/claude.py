"""Reads Claude's data export: its conversations, its memories and the names of its projects."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from language.tidy import tidy
from transfer.formats.common.conversations import ROLES, Conversation, RawMessage, branch_to, build_conversation
from transfer.formats.common.entries import ImportEntry, MemoryRecord, ProjectRef
from transfer.formats.common.json_values import as_dict, as_label, as_list, as_text, date_fields, first_time

_THINKING = re.compile(r"<antThinking>.*?(?:</antThinking>\s*|\Z)", re.DOTALL)
_MEMORY_KEYS = {"conversations_memory", "project_memories", "memory_files"}


def is_conversation(record: Any) -> bool:
    return "chat_messages" in as_dict(record)


def read_conversation(record: dict[str, Any]) -> Conversation | None:
    key = as_text(record.get("uuid"))
    return build_conversation("Claude", key, record.get("name"), record.get("created_at"), _visible_messages(record))


def is_memory(record: Any) -> bool:
    return not _MEMORY_KEYS.isdisjoint(as_dict(record))


def read_memories(record: dict[str, Any], project_names: Mapping[str, str]) -> Iterator[MemoryRecord]:
    yield MemoryRecord(ImportEntry(0, as_text(record.get("conversations_memory"))), is_markdown=True)
    for file in map(as_dict, as_list(record.get("memory_files"))):
        fields = date_fields(file.get("created_at"), file.get("updated_at"))
        yield MemoryRecord(ImportEntry(0, as_text(file.get("content")), fields=fields), is_markdown=True)
    for key, text in as_dict(record.get("project_memories")).items():
        project = ProjectRef(project_names.get(key) or tidy(f"Claude project {as_label(key)[:8]}"), as_text(key))
        yield MemoryRecord(ImportEntry(0, as_text(text), project), is_markdown=True)


def read_project_names(records: Iterable[Any]) -> dict[str, str]:
    return {as_text(project.get("uuid")): as_label(project.get("name")) for project in map(as_dict, records)}


def _visible_messages(record: dict[str, Any]) -> Iterator[RawMessage]:
    messages = [as_dict(message) for message in as_list(record["chat_messages"])]
    by_id = {key: message for message in messages if (key := as_text(message.get("uuid")))}
    if any(as_text(message.get("parent_message_uuid")) in by_id for message in messages):  # older exports have no links
        last = as_text(record.get("current_leaf_message_uuid"))
        messages = branch_to(by_id, last if last in by_id else next(reversed(by_id)), "parent_message_uuid")
    for message in messages:
        if role := ROLES.get(as_text(message.get("sender"))):
            # `text` also holds thinking and stand-ins for tools, so it is read only if there are no blocks.
            blocks = as_list(message.get("content")) or [{"type": "text", "text": message.get("text")}]
            texts = [as_text(block.get("text")) for block in map(as_dict, blocks) if block.get("type") == "text"]
            text = "\n\n".join(filter(None, texts))
            yield role, _THINKING.sub("", text) if role == "assistant" else text, first_time(message.get("created_at"))
