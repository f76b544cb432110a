"""Recognises a pasted text or an uploaded file, and finds the entries in it."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

from core.exceptions import Refusal
from transfer.formats import (
    agent_files,
    assistants,
    dated_lines,
    decoding,
    json_records,
    layouts,
    lines,
    markdown_tree,
    own_json,
    prose,
)
from transfer.formats.chat_exports import CHAT_FILES, JSON_FILES
from transfer.formats.layouts import Entry
from transfer.formats.tree_upload import without_top_folders
from transfer.formats.zips import Zip, is_zip

MAX_PASTED_LINES = 200
SUPPORTED = (
    "Notes can be read from plain text, Markdown, Remembrancer's exports, data exports of Claude and ChatGPT, "
    "JSON from Open WebUI, LibreChat and mem0, and a coding agent's MEMORY.md with its topic files."
)

_MEMORY_FILES = r"memor(?:y|ies)\.json|memories/[^/]*\.json"
_PROJECT_FILES = r"projects\.json|projects/[^/]*\.json"
_TEXT_FILES = r"[^/]*\.(?:md|markdown|txt)"
_JSON_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_WEB_PAGE = re.compile(r"\s*(?:<!doctype html>|<html[^>\n]*>)\s*<(?:html|head|body|meta)\b", re.IGNORECASE)
_COLUMNS = re.compile(r"[^\n,;\t]*[,;\t]")
_FENCED = re.compile(r"```(?:json)?[\r\n](.*)```", re.DOTALL)
_JSON_KEY = re.compile(r'"(?:format|mapping|chat_messages|conversations_memory|content|memory|memories)"\s*:')


def read_pasted(text: str) -> list[Entry]:
    """Pasted lines all go to the place where they were pasted."""
    text = text.encode(errors="replace").decode()
    count = sum(1 for line in lines.split(text) if line.strip())
    entries = _numbered(_read_text("", text)) if count <= 3 * MAX_PASTED_LINES else None
    if entries is None or len(entries) > MAX_PASTED_LINES:
        raise Refusal(
            "too_many_lines",
            f"Paste {MAX_PASTED_LINES} lines at most, or import them as a file. "
            f"This has {max(count, len(entries or [])):,}.",
        )
    return [replace(entry, section=None) for entry in entries]


def read_file(name: str, content: bytes) -> list[Entry]:
    return read_upload(name, io.BytesIO(content))


def read_upload(name: str, file: IO[bytes]) -> list[Entry]:
    """The file must be seekable. Only a zip or JSON can be larger than what is held in memory."""
    size = decoding.measure(file)
    if is_zip(file):
        return _numbered(_read_zip(Zip(file, size)), afresh=True)
    if size <= decoding.MAX_TEXT_BYTES:
        return _numbered(_read_text(name, decoding.decode(file.read())))
    if not json_records.may_be_json(file):
        decoding.require_text_size(size)
    return _numbered(read_records(json_records.of_file(file, size), {}))


def _numbered(found: Iterable[Entry], afresh: bool = False) -> list[Entry]:
    """Entries keep their lines' numbers only while those tell them apart."""
    entries = list(islice(found, decoding.MAX_FILE_LINES + 1))
    decoding.require_few(len(entries))
    if afresh or len({entry.line for entry in entries} - {0}) < len(entries):
        for number, entry in enumerate(entries, 1):
            entry.line = number
    return entries


def _read_text(name: str, text: str) -> Iterable[Entry]:
    unfenced = fenced[1] if (fenced := _FENCED.fullmatch(text.strip())) else text
    if name.lower().endswith(".json") or _is_json(unfenced):
        return read_records(json_records.of_text(unfenced), {})
    if _WEB_PAGE.match(text) or (name.lower().endswith((".csv", ".tsv")) and _COLUMNS.match(text)):
        raise Refusal("unknown_layout", f"This is a web page or a table. {SUPPORTED}")
    decoding.require_few_lines([text])
    if layouts.is_markdown_export(text):
        return layouts.read_markdown(text)
    if markdown_tree.is_tree({"": text}):
        return markdown_tree.read_entries({"": text})
    if agent_files.is_one(name, text):
        return agent_files.read(name, text)
    if name.lower().endswith((".md", ".markdown")):
        return dated_lines.read(layouts.read_markdown(agent_files.front_matter(text)[1]), text)
    return dated_lines.read(layouts.read_plain(text), text)


def _is_json(text: str) -> bool:
    """A list of notes can begin with a brace too."""
    return bool(_JSON_OPENING.match(text) and (text.rstrip().endswith(("]", "}")) or _JSON_KEY.search(text)))


def _read_zip(archive: Zip) -> Iterator[Entry]:
    memories, chats = archive.paths(_MEMORY_FILES), archive.paths(CHAT_FILES)
    texts = archive.paths(_TEXT_FILES)
    is_data_export = chats or (memories and not archive.paths(re.escape(agent_files.INDEX)))
    if is_data_export:  # its other files are attachments and account details
        yield from read_saved(archive, chats)
        return
    recognised = bool(texts)
    yield from _read_folder(without_top_folders(archive.texts(texts)))
    for path in archive.paths(JSON_FILES):
        try:
            yield from read_records(archive.records(path), {})
            recognised = True
        except _UnknownJSON:
            continue
    if not recognised:
        raise archive.unknown(SUPPORTED)


def read_saved(archive: Zip, chats: Iterable[str] = ()) -> Iterator[Entry]:
    """The memories in a data export: those in its own files for them, and in these files of chats."""
    projects = chain.from_iterable(map(archive.records, archive.paths(_PROJECT_FILES)))
    names = assistants.project_names(islice(projects, decoding.MAX_FILE_LINES))
    return read_records(chain.from_iterable(map(archive.records, [*archive.paths(_MEMORY_FILES), *chats])), names)


def _read_folder(files: dict[str, str]) -> Iterator[Entry]:
    if markdown_tree.is_tree(files):
        yield from markdown_tree.read_entries(files)
        return
    has_index = any(path.rpartition("/")[2] == agent_files.INDEX for path in files)
    for path, text in files.items():
        if has_index and not layouts.is_markdown_export(text):
            yield from agent_files.read(path, text, beside=files)
        else:
            yield from _read_text(path, text)


class _UnknownJSON(Refusal):
    def __init__(self) -> None:
        super().__init__("unknown_layout", f"This JSON file has a layout that is not known. {SUPPORTED}")


def read_records(records: Iterator[Any], project_names: Mapping[str, str]) -> Iterator[Entry]:
    first = list(islice(records, 1))
    if first and own_json.is_export(first[0]):
        yield from own_json.read(first[0])
        return
    found, size, count = [], 0, 0
    try:
        for item in assistants.read(chain(first, records), project_names):
            decoding.require_text_size(size := size + len(item.entry.text))
            decoding.require_few(count := count + max(lines.count(item.entry.text), 1))
            found.append(item)
    except assistants.UnknownRecordError as error:
        if error.number == 1:
            raise _UnknownJSON from None
        raise Refusal("invalid", f"This file is damaged. Item {error.number:,} holds no memory's text.") from None
    assistants.mark_users(found)
    for item in found:
        texts = [item.entry.text]
        if item.is_markdown or lines.count(item.entry.text.strip()) > 1:
            texts = [text for _, text in prose.paragraphs(agent_files.front_matter(item.entry.text)[1])]
        for text in texts:
            yield from prose.fitted(replace(item.entry, text=text, split=len(texts) > 1 and not item.is_markdown))
