"""Recognises a pasted text or an uploaded file, and finds the entries in it."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

from core.exceptions import Refusal
from transfer.formats import (
    coding_agents,
    dated_list,
    markdown_export,
    markdown_tree,
    plain_text,
)
from transfer.formats.common import decoding, json_records, lines, markdown
from transfer.formats.common.entries import ImportEntry
from transfer.formats.common.zips import ZipReader, is_zip
from transfer.formats.data_export import CHAT_FILES, JSON_FILES, MEMORY_FILES, read_saved
from transfer.formats.json_detection import SUPPORTED, UnknownJSON, read_records
from transfer.formats.markdown_tree import without_top_folders

MAX_PASTED_LINES = 200

_TEXT_FILES = r"[^/]*\.(?:md|markdown|txt)"
_JSON_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_WEB_PAGE = re.compile(r"\s*(?:<!doctype html>|<html[^>\n]*>)\s*<(?:html|head|body|meta)\b", re.IGNORECASE)
_COLUMNS = re.compile(r"[^\n,;\t]*[,;\t]")
_FENCED = re.compile(r"```(?:json)?[\r\n](.*)```", re.DOTALL)
_JSON_KEY = re.compile(r'"(?:format|mapping|chat_messages|conversations_memory|content|memory|memories)"\s*:')


def read_pasted(text: str) -> list[ImportEntry]:
    """Pasted lines go to the account or project in which they were pasted, whatever project they name."""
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


def read_file(name: str, content: bytes) -> list[ImportEntry]:
    return read_upload(name, io.BytesIO(content))


def read_upload(name: str, file: IO[bytes]) -> list[ImportEntry]:
    """The file must be seekable. Only zips and JSON are streamed, so only they may exceed MAX_TEXT_BYTES."""
    size = decoding.measure(file)
    if is_zip(file):
        return _numbered(_read_zip(ZipReader(file, size)), afresh=True)
    if size <= decoding.MAX_TEXT_BYTES:
        return _numbered(_read_text(name, decoding.decode(file.read())))
    if not json_records.may_be_json(file):
        decoding.require_text_size(size)
    return _numbered(read_records(json_records.of_file(file, size), {}))


def _numbered(found: Iterable[ImportEntry], afresh: bool = False) -> list[ImportEntry]:
    """Number the entries from 1, unless each already has a line number of its own."""
    entries = list(islice(found, decoding.MAX_FILE_LINES + 1))
    decoding.require_few(len(entries))
    if afresh or len({entry.line for entry in entries} - {0}) < len(entries):
        for number, entry in enumerate(entries, 1):
            entry.line = number
    return entries


def _read_text(name: str, text: str) -> Iterable[ImportEntry]:
    unfenced = fenced[1] if (fenced := _FENCED.fullmatch(text.strip())) else text
    if name.lower().endswith(".json") or _is_json(unfenced):
        return read_records(json_records.of_text(unfenced), {})
    if _WEB_PAGE.match(text) or (name.lower().endswith((".csv", ".tsv")) and _COLUMNS.match(text)):
        raise Refusal("unknown_layout", f"This is a web page or a table. {SUPPORTED}")
    decoding.require_few_lines([text])
    if markdown_export.is_markdown_export(text):
        return markdown_export.read_markdown(text)
    if markdown_tree.is_tree({"": text}):
        return markdown_tree.read_entries({"": text})
    if coding_agents.is_memory_file(name, text):
        return coding_agents.read(name, text)
    if name.lower().endswith((".md", ".markdown")):
        return dated_list.read(markdown_export.read_markdown(markdown.front_matter(text)[1]), text)
    return dated_list.read(plain_text.read_entries(text), text)


def _is_json(text: str) -> bool:
    """An opening brace is not enough, since a list of notes can begin with one too."""
    return bool(_JSON_OPENING.match(text) and (text.rstrip().endswith(("]", "}")) or _JSON_KEY.search(text)))


def _read_zip(archive: ZipReader) -> Iterator[ImportEntry]:
    memories, chats = archive.paths(MEMORY_FILES), archive.paths(CHAT_FILES)
    texts = archive.paths(_TEXT_FILES)
    is_data_export = chats or (memories and not archive.paths(re.escape(coding_agents.INDEX)))
    if is_data_export:  # its other files are attachments and account details
        yield from read_saved(archive, chats)
        return
    recognised = bool(texts)
    yield from _read_folder(without_top_folders(archive.texts(texts)))
    for path in archive.paths(JSON_FILES):
        try:
            yield from read_records(archive.records(path), {})
            recognised = True
        except UnknownJSON:
            continue
    if not recognised:
        raise archive.unknown(SUPPORTED)


def _read_folder(files: dict[str, str]) -> Iterator[ImportEntry]:
    if markdown_tree.is_tree(files):
        yield from markdown_tree.read_entries(files)
        return
    has_index = any(path.rpartition("/")[2] == coding_agents.INDEX for path in files)
    for path, text in files.items():
        if has_index and not markdown_export.is_markdown_export(text):
            yield from coding_agents.read(path, text, beside=files)
        else:
            yield from _read_text(path, text)
