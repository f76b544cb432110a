"""A coding agent's memory: a MEMORY.md of bullets that link to topic files, which may have YAML front matter."""

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import unquote

import yaml

from transfer.formats import lines, loose, prose
from transfer.formats.layouts import Entry

INDEX = "MEMORY.md"

_FRONT_MATTER = re.compile(r"\s{0,9}---[ \t]*\n(.{0,4000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_POINTER = re.compile(r"\s*[-*+]\s+\**\[([^\[\]]*)\]\(([^():#]+\.md)(?:#[^()]*)?\)\**[\s:–—-]*(.*)")
_DATE_KEYS = ["created_at", "created", "date", "modified", "updated_at", "updated"]


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The front matter, and the text with empty lines in its place."""
    text = "\n".join(lines.split(text))
    if not (block := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        about = loose.table(yaml.load(block[1], yaml.BaseLoader))  # this loader builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        # Agents often leave a colon unquoted in a description.
        about = dict(re.findall(r"^(\w+): (.*)", block[1], re.MULTILINE))
    return (about, "\n" * block[0].count("\n") + text[block.end() :]) if about else ({}, text)


def is_one(name: str, text: str) -> bool:
    about, body = front_matter(text)
    if posixpath.basename(name) == INDEX or {"name", "description"} <= about.keys():
        return True
    written = [line for line in body.split("\n") if line.strip() and not line.startswith("#")]
    return 2 * sum(1 for line in written if _POINTER.match(line)) > len(written)


def read(path: str, text: str, beside: Collection[str] = ()) -> Iterator[Entry]:
    """A bullet that points to one of the files `beside` this one is left out, since that file says it in full."""
    about, body = front_matter(text)
    fields = loose.dated(*({**loose.table(about.get("metadata")), **about}.get(key) for key in _DATE_KEYS))
    source = body.split("\n")
    pointers = {number: found for number, line in enumerate(source, 1) if (found := _POINTER.match(line))}
    for number, pointer in pointers.items():
        source[number - 1] = f"- {pointer[1]}: {pointer[3]}" if pointer[3] else "-"
    said_elsewhere = {
        number
        for number, pointer in pointers.items()
        if posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(pointer[2]))) in beside
    }
    paragraphs = list(prose.paragraphs("\n".join(source))) or [(1, loose.string(about.get("description")))]
    for number, paragraph in paragraphs:
        if number not in said_elsewhere:
            yield from prose.fitted(Entry(number, paragraph, fields=fields))
