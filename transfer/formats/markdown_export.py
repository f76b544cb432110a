"""Writes and reads Remembrancer's Markdown export. The same reader takes Markdown from anywhere else."""

import re
from collections.abc import Iterator

from markdown_it.common.utils import unescapeAll

from language.tidy import tidy
from transfer.formats import plain_text
from transfer.formats.common.entries import ImportEntry, ProjectRef
from transfer.formats.common.markdown import blocks, escape

TITLE = "# Remembrancer memory"
ACCOUNT_HEADING = "Account"
PROJECT_HEADING = "Project: "

_ABOUT_PROJECT = re.compile(r"<!-- project (\S+), memory scope (account|project) -->")
_TICK_BOX = re.compile(r"^\[[ xX]\] ")


def is_markdown_export(text: str) -> bool:
    return tidy(text[:200]).startswith(TITLE)


def read_markdown(text: str) -> list[ImportEntry]:
    """Each list item, even a wrapped one, and each other line is an entry. An export's headings name the projects."""
    source, tokens = blocks(text)
    has_sections = is_markdown_export(text)
    entries: list[ImportEntry] = []
    section = None
    for position, token in enumerate(tokens):
        opening = tokens[position - 1]
        first = token.map[0] if token.map else 0
        if token.type == "inline" and opening.type == "heading_open":
            heading = unescapeAll(token.content)
            if has_sections and heading.startswith(PROJECT_HEADING):
                section = ProjectRef(heading.removeprefix(PROJECT_HEADING))
            elif heading == ACCOUNT_HEADING:
                section = None
        elif token.type == "inline":
            in_item = tokens[position - 2].type == "list_item_open"
            found = _paragraph(token.content, source, first, in_item)
            entries += [ImportEntry(number, tidy(unescapeAll(note)), section) for number, note in found]
        elif token.content.lstrip().startswith("<!--"):
            if section and (about := _ABOUT_PROJECT.match(token.content.strip())):
                section.id, section.memory_scope = about.groups()
        elif token.content:
            first += token.type == "fence"
            entries += [ImportEntry(first + number, note, section) for number, note in plain_text.read(token.content)]
    return [entry for entry in entries if entry.text]


def write_markdown(notes: dict[ProjectRef | None, list[str]]) -> str:
    parts = [TITLE]
    for section, texts in notes.items():
        if section is None:
            parts.append(f"## {ACCOUNT_HEADING}")
        else:
            parts.append(f"## {PROJECT_HEADING}{escape(section.name)}")
            parts.append(f"<!-- project {section.id}, memory scope {section.memory_scope} -->")
        parts.append("\n".join(f"- {escape(text)}" for text in texts))
    return "\n\n".join(filter(None, parts)) + "\n"


def _paragraph(content: str, source: list[str], first: int, in_item: bool) -> Iterator[tuple[int, str]]:
    parts = content.split("\n")
    parts = [part.removesuffix("\\") for part in parts[:-1]] + parts[-1:]  # editors force a line break with one
    wrapped = 0
    if in_item:
        wrapped = 1
        while wrapped < len(parts) and source[first + wrapped][:1].isspace():
            wrapped += 1
        yield first + 1, _TICK_BOX.sub("", " ".join(parts[:wrapped]))
    for number, note in plain_text.read("\n".join(parts[wrapped:])):
        yield first + wrapped + number, note
