"""Recognises which program wrote each record of a JSON file, and passes the record to that program's reader."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from core.exceptions import Refusal
from transfer.formats import chatgpt, claude, json_export, librechat, mem0, open_webui
from transfer.formats.common import decoding, lines, markdown, splitting
from transfer.formats.common.entries import ImportEntry, MemoryRecord
from transfer.formats.common.json_values import as_dict

SUPPORTED = (
    "Notes can be read from plain text, Markdown, Remembrancer's exports, data exports of Claude and ChatGPT, "
    "JSON from Open WebUI, LibreChat and mem0, and a coding agent's MEMORY.md with its topic files."
)

_WRAPPERS = ["results", "memories", "conversations"]


class UnknownJSON(Refusal):
    def __init__(self) -> None:
        super().__init__("unknown_layout", f"This JSON file has a layout that is not known. {SUPPORTED}")


def read_records(records: Iterator[Any], project_names: Mapping[str, str]) -> Iterator[ImportEntry]:
    first = list(islice(records, 1))
    if first and json_export.is_export(first[0]):
        yield from json_export.read(first[0])
        return
    memories, size, count = [], 0, 0
    for memory in _memories(chain(first, records), project_names):
        decoding.require_text_size(size := size + len(memory.entry.text))
        decoding.require_few(count := count + max(lines.count(memory.entry.text), 1))
        memories.append(memory)
    mem0.warn_of_several_users(memories)
    for memory in memories:
        yield from _entries(memory)


def unwrapped(records: Iterable[Any]) -> Iterator[Any]:
    """Yield the records, but replace a wrapper such as `{"results": [...]}` with its items."""
    for record in records:
        lists = [record[key] for key in _WRAPPERS if isinstance(as_dict(record).get(key), list)]
        yield from chain.from_iterable(lists) if lists and not claude.is_memory(record) else [record]


def _memories(records: Iterable[Any], project_names: Mapping[str, str]) -> Iterator[MemoryRecord]:
    seen: set[str] = set()
    is_chatgpt = False
    for number, record in enumerate(map(as_dict, unwrapped(records)), 1):
        if claude.is_conversation(record):
            return  # Claude's chats hold no memories, so the rest need not be read
        if is_chatgpt := is_chatgpt or chatgpt.is_conversation(record):
            yield from chatgpt.read_memories(record, seen)
        elif claude.is_memory(record):
            yield from claude.read_memories(record, project_names)
        elif mem0.is_memory(record):
            yield mem0.read_memory(record)
        elif librechat.is_memory(record):
            yield librechat.read_memory(record)
        elif open_webui.is_memory(record):
            yield open_webui.read_memory(record)
        elif number == 1:
            raise UnknownJSON
        else:
            raise Refusal("invalid", f"This file is damaged. Item {number:,} holds no memory's text.")


def _entries(memory: MemoryRecord) -> Iterator[ImportEntry]:
    texts = [memory.entry.text]
    if memory.is_markdown or lines.count(memory.entry.text.strip()) > 1:
        texts = [text for _, text in splitting.paragraphs(markdown.front_matter(memory.entry.text)[1])]
    is_split = len(texts) > 1 and not memory.is_markdown
    for text in texts:
        yield from splitting.fit_to_notes(replace(memory.entry, text=text, split=is_split))
