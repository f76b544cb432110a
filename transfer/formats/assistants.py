"""The memories in other assistants' JSON files. Texts come out whole and unnumbered, however long they are."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from language.tidy import tidy
from transfer.formats import conversations
from transfer.formats.layouts import Entry, Section
from transfer.formats.loose import dated, listed, string, table

MAYBE_DELETED = "ChatGPT saved this in a chat. You may have deleted it there since."
ASKS_TO_FORGET = "This looks like a request to forget something, which ChatGPT saved in a chat."
MAX_LABEL = 100  # of a project's name or a user's id

_CLAUDE_KEYS = {"conversations_memory", "project_memories", "memory_files"}
_WRAPPERS = ["results", "memories", "conversations"]


class UnknownRecordError(ValueError):
    def __init__(self, number: int) -> None:
        self.number = number


@dataclass
class Found:
    entry: Entry
    is_markdown: bool = False
    user: str = ""


def unwrapped(records: Iterable[Any]) -> Iterator[Any]:
    """The records, with the items of `{"results": [...]}` and its like in place of their wrapper."""
    for record in records:
        lists = [record[key] for key in _WRAPPERS if isinstance(table(record).get(key), list)]
        yield from chain.from_iterable(lists) if lists and not _is_claude_memory(record) else [record]


def read(records: Iterable[Any], project_names: Mapping[str, str]) -> Iterator[Found]:
    written: set[str] = set()
    in_chats = False
    for number, record in enumerate(map(table, unwrapped(records)), 1):
        if conversations.is_claude(record):
            return  # its chats hold no memories, so the rest need not be read
        if in_chats := in_chats or conversations.is_chatgpt(record):
            yield from _chatgpt(record, written)
        elif _is_claude_memory(record):
            yield from _claude(record, project_names)
        elif found := _listed_memory(record):
            yield found
        else:
            raise UnknownRecordError(number)


def mark_users(found: list[Found]) -> None:
    """A listing from mem0 can hold other people's memories."""
    if len({item.user for item in found if item.user}) > 1:
        for item in found:
            whose = f"belongs to “{item.user}”" if item.user else "names no user"
            item.entry.doubtful = item.entry.doubtful or f"The file holds several users' memories. This one {whose}."


def project_names(records: Iterable[Any]) -> dict[str, str]:
    """From the projects of Claude's data export."""
    return {string(project.get("uuid")): _label(project.get("name")) for project in map(table, records)}


def _is_claude_memory(record: Any) -> bool:
    return not _CLAUDE_KEYS.isdisjoint(table(record))


def _claude(record: dict[str, Any], names: Mapping[str, str]) -> Iterator[Found]:
    yield Found(Entry(0, string(record.get("conversations_memory"))), is_markdown=True)
    for file in map(table, listed(record.get("memory_files"))):
        fields = dated(file.get("created_at"), file.get("updated_at"))
        yield Found(Entry(0, string(file.get("content")), fields=fields), is_markdown=True)
    for key, text in table(record.get("project_memories")).items():
        section = Section(names.get(key) or tidy(f"Claude project {_label(key)[:8]}"), string(key))
        yield Found(Entry(0, string(text), section), is_markdown=True)


def _chatgpt(record: dict[str, Any], written: set[str]) -> Iterator[Found]:
    for text, time in conversations.memory_writes(record):
        if text not in written:
            written.add(text)
            reason = ASKS_TO_FORGET if text.lstrip().lower().startswith("forget ") else MAYBE_DELETED
            yield Found(Entry(0, text, fields={"created_at": time} if time else {}, doubtful=reason))


def _listed_memory(record: dict[str, Any]) -> Found | None:
    fields = dated(*(record.get(key) for key in ("created_at", "createdAt", "updated_at", "updatedAt")))
    if _has_text(record, "memory"):  # mem0
        user = record.get("user_id")
        name = _label(str(user) if isinstance(user, int) else user)
        return Found(Entry(0, string(record["memory"]), fields=fields), user=name)
    if _has_text(record, "value") and "key" in record:  # LibreChat
        key, value = _label(record["key"]).replace("_", " "), string(record["value"])
        needs_key = key and 0 < len(value.split(maxsplit=2)) < 3  # "Blue" says nothing without "favourite colour"
        return Found(Entry(0, f"{key}: {value}" if needs_key else value, fields=fields))
    if _has_text(record, "content") and "role" not in record:  # Open WebUI. With a role it is a chat's message
        return Found(Entry(0, string(record["content"]), fields=fields))
    return None


def _has_text(record: dict[str, Any], key: str) -> bool:
    return key in record and isinstance(record[key], str | None)


def _label(value: Any) -> str:
    return tidy(string(value))[:MAX_LABEL].strip()
