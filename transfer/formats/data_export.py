"""Walks the files of a data export from ChatGPT or Claude, one conversation at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from core.exceptions import Refusal
from transfer.formats import chatgpt, claude
from transfer.formats.common import decoding, json_records
from transfer.formats.common.conversations import Conversation
from transfer.formats.common.decoding import measure
from transfer.formats.common.entries import ImportEntry
from transfer.formats.common.zips import ZipReader, is_zip
from transfer.formats.json_detection import read_records, unwrapped

CHAT_FILES = r"conversations(?:-\d+)?\.json"
MEMORY_FILES = r"memor(?:y|ies)\.json|memories/[^/]*\.json"
PROJECT_FILES = r"projects\.json|projects/[^/]*\.json"
JSON_FILES = r"[^/]*\.json"
SUPPORTED = "Chats can be read from a data export of ChatGPT or Claude: the zip, or its conversations.json."


def read_conversations(file: IO[bytes]) -> Iterator[Conversation]:
    """If the file is damaged, this yields the conversations before the damage and then raises a Refusal."""
    return filter(None, map(_conversation, chat_records(file)))


def chat_records(file: IO[bytes]) -> Iterator[Any]:
    size = measure(file)
    sources: Iterator[Iterator[Any]]
    if is_zip(file):
        archive = ZipReader(file, size)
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


def read_saved(archive: ZipReader, chats: Iterable[str] = ()) -> Iterator[ImportEntry]:
    """Read the export's memory files, and the memories that were saved in the files that `chats` names."""
    projects = chain.from_iterable(map(archive.records, archive.paths(PROJECT_FILES)))
    names = claude.read_project_names(islice(projects, decoding.MAX_FILE_LINES))
    return read_records(chain.from_iterable(map(archive.records, [*archive.paths(MEMORY_FILES), *chats])), names)


def read_data_export(file: IO[bytes]) -> Iterator[Conversation | ImportEntry]:
    """Yield the conversations and the saved memories in one pass."""
    for record in chat_records(file):
        if conversation := _conversation(record):
            yield conversation
        if chatgpt.is_conversation(record):
            yield from read_records(iter([record]), {})
    size = measure(file)
    if is_zip(file):
        yield from read_saved(ZipReader(file, size))


def _if_conversations(source: Iterator[Any]) -> Iterator[Any] | None:
    """The first record tells what a file is. An empty array is the export of someone with no chats."""
    records = unwrapped(source)
    for first in records:
        return chain([first], records) if chatgpt.is_conversation(first) or claude.is_conversation(first) else None
    return records


def _conversation(record: Any) -> Conversation | None:
    if chatgpt.is_conversation(record):
        return chatgpt.read_conversation(record)
    return claude.read_conversation(record) if claude.is_conversation(record) else None
