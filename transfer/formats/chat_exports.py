"""The conversations in a data export from ChatGPT or Claude, one at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from core.exceptions import Refusal
from transfer.formats import assistants, conversations, json_records
from transfer.formats.conversations import Conversation
from transfer.formats.decoding import measure
from transfer.formats.zips import Zip, is_zip

CHAT_FILES = r"conversations(?:-\d+)?\.json"
JSON_FILES = r"[^/]*\.json"
SUPPORTED = "Chats can be read from a data export of ChatGPT or Claude: the zip, or its conversations.json."


def read_conversations(file: IO[bytes]) -> Iterator[Conversation]:
    """Damage late in a file is refused when it is reached, after the conversations before it."""
    return filter(None, map(conversations.read, chat_records(file)))


def chat_records(file: IO[bytes]) -> Iterator[Any]:
    size = measure(file)
    sources: Iterator[Iterator[Any]]
    if is_zip(file):
        archive = Zip(file, size)
        sources = (archive.records(path) for path in archive.paths(CHAT_FILES) or archive.paths(JSON_FILES))
        unknown = archive.unknown(SUPPORTED)
    else:
        unknown = Refusal("unknown_layout", f"This file holds no conversations. {SUPPORTED}")
        if not json_records.may_be_json(file):
            raise unknown
        sources = iter([json_records.of_file(file, size)])
    recognised = False
    for source in sources:
        if (records := _if_conversations(source)) is not None:
            recognised = True
            yield from records
    if not recognised:
        raise unknown


def _if_conversations(source: Iterator[Any]) -> Iterator[Any] | None:
    """The first record tells what a file is. An empty array is the export of someone with no chats."""
    records = assistants.unwrapped(source)
    for first in records:
        return chain([first], records) if conversations.is_chatgpt(first) or conversations.is_claude(first) else None
    return records
