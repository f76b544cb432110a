"""Reads a coding agent's memory: a MEMORY.md whose bullets link to topic files, which may have YAML front matter."""

import posixpath
import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from transfer.formats.common import json_values, splitting
from transfer.formats.common.entries import ImportEntry
from transfer.formats.common.markdown import front_matter

INDEX = "MEMORY.md"

_POINTER = re.compile(r"\s*[-*+]\s+\**\[([^\[\]]*)\]\(([^():#]+\.md)(?:#[^()]*)?\)\**[\s:–—-]*(.*)")
_DATE_KEYS = ["created_at", "created", "date", "modified", "updated_at", "updated"]


def is_memory_file(name: str, text: str) -> bool:
    about, body = front_matter(text)
    if posixpath.basename(name) == INDEX or {"name", "description"} <= about.keys():
        return True
    written = [line for line in body.split("\n") if line.strip() and not line.startswith("#")]
    return 2 * sum(1 for line in written if _POINTER.match(line)) > len(written)


def read(path: str, text: str, beside: Collection[str] = ()) -> Iterator[ImportEntry]:
    """A bullet that links to one of the files in `beside` is skipped, since that file has the full text."""
    about, body = front_matter(text)
    fields = json_values.date_fields(
        *({**json_values.as_dict(about.get("metadata")), **about}.get(key) for key in _DATE_KEYS)
    )
    source = body.split("\n")
    pointers = {number: found for number, line in enumerate(source, 1) if (found := _POINTER.match(line))}
    for number, pointer in pointers.items():
        source[number - 1] = f"- {pointer[1]}: {pointer[3]}" if pointer[3] else "-"
    said_elsewhere = {
        number
        for number, pointer in pointers.items()
        if posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(pointer[2]))) in beside
    }
    paragraphs = list(splitting.paragraphs("\n".join(source))) or [(1, json_values.as_text(about.get("description")))]
    for number, paragraph in paragraphs:
        if number not in said_elsewhere:
            yield from splitting.fit_to_notes(ImportEntry(number, paragraph, fields=fields))
