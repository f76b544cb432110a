"""What an import finds in a text, and the Markdown layout that the export writes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from language.tidy import tidy
from transfer.formats import lines

TITLE = "# Remembrancer memory"
ACCOUNT_HEADING = "Account"
PROJECT_HEADING = "Project: "

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "reference"])
_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|^[-+=>]")
_LEADING_NUMBER = re.compile(r"^(\d+)(?=[.)](?: |$))")
_NESTING = re.compile(r"^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])++")
_ABOUT_PROJECT = re.compile(r"<!-- project (\S+), memory scope (account|project) -->")
_TICK_BOX = re.compile(r"^\[[ xX]\] ")


@dataclass(eq=False)
class Section:
    """A project, as a file names it."""

    name: str
    id: str = ""
    memory_scope: str = "account"


@dataclass
class Entry:
    line: int
    text: str
    section: Section | None = None
    fields: dict[str, Any] = field(default_factory=dict)  # kind, pin and dates, where the layout keeps them
    split: bool = False  # one of several notes that a long entry was cut into
    doubtful: str = ""  # why the person may not want it


def read_plain(text: str) -> list[Entry]:
    return [Entry(number, note) for number, note in lines.read(text)]


def is_markdown_export(text: str) -> bool:
    return tidy(text[:200]).startswith(TITLE)


def read_markdown(text: str) -> list[Entry]:
    """List items, even wrapped ones, and other lines of text. An export's headings say whose project they are."""
    source, tokens = blocks(text)
    has_sections = is_markdown_export(text)
    entries: list[Entry] = []
    section = None
    for position, token in enumerate(tokens):
        opening = tokens[position - 1]
        first = token.map[0] if token.map else 0
        if token.type == "inline" and opening.type == "heading_open":
            heading = unescapeAll(token.content)
            if has_sections and heading.startswith(PROJECT_HEADING):
                section = Section(heading.removeprefix(PROJECT_HEADING))
            elif heading == ACCOUNT_HEADING:
                section = None
        elif token.type == "inline":
            in_item = tokens[position - 2].type == "list_item_open"
            found = _paragraph(token.content, source, first, in_item)
            entries += [Entry(number, tidy(unescapeAll(note)), section) for number, note in found]
        elif token.content.lstrip().startswith("<!--"):
            if section and (about := _ABOUT_PROJECT.match(token.content.strip())):
                section.id, section.memory_scope = about.groups()
        elif token.content:
            first += token.type == "fence"
            entries += [Entry(first + number, note, section) for number, note in lines.read(token.content)]
    return [entry for entry in entries if entry.text]


def write_markdown(notes: dict[Section | None, list[str]]) -> str:
    parts = [TITLE]
    for section, texts in notes.items():
        if section is None:
            parts.append(f"## {ACCOUNT_HEADING}")
        else:
            parts.append(f"## {PROJECT_HEADING}{escape(section.name)}")
            parts.append(f"<!-- project {section.id}, memory scope {section.memory_scope} -->")
        parts.append("\n".join(f"- {escape(text)}" for text in texts))
    return "\n\n".join(filter(None, parts)) + "\n"


def blocks(text: str) -> tuple[list[str], list[Token]]:
    """The lines, and the Markdown blocks that they form."""
    source = lines.split(text)
    tokens = _BLOCKS.parse("\n".join(source))
    if any(token.level >= _BLOCKS.options["maxNesting"] - 1 for token in tokens):  # the parser drops what is deeper
        source = [_NESTING.sub("- ", line) for line in source]
        tokens = _BLOCKS.parse("\n".join(source))
    return source, tokens


def escape(text: str) -> str:
    """The text as Markdown that shows it letter for letter."""
    return _LEADING_NUMBER.sub(r"\1\\", _SPECIAL.sub(r"\\\g<0>", text))


def _paragraph(content: str, source: list[str], first: int, in_item: bool) -> Iterator[tuple[int, str]]:
    parts = content.split("\n")
    parts = [part.removesuffix("\\") for part in parts[:-1]] + parts[-1:]  # an editor's forced line break
    wrapped = 0
    if in_item:
        wrapped = 1
        while wrapped < len(parts) and source[first + wrapped][:1].isspace():
            wrapped += 1
        yield first + 1, _TICK_BOX.sub("", " ".join(parts[:wrapped]))
    for number, note in lines.read("\n".join(parts[wrapped:])):
        yield first + wrapped + number, note
