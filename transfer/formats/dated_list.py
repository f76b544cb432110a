"""Reads the lists that Claude and ChatGPT write when asked for their memories: `[2026-03-01] - text`."""

import re
from collections.abc import Iterator

from language.tidy import tidy
from transfer.formats import plain_text
from transfer.formats.common import json_values, lines, splitting
from transfer.formats.common.entries import ImportEntry

_HEADING = re.compile(r".{1,60}:|instructions|identity|career|projects|preferences", re.IGNORECASE)


def read(entries: list[ImportEntry], text: str) -> Iterator[ImportEntry]:
    """Move each entry's date from its text to its fields. If no entry has a date, all pass unchanged."""
    source = [tidy(line) for line in lines.split(text)]
    dates = [None if source[e.line - 1] == f"\\{e.text}" else plain_text.DATE.match(e.text) for e in entries]
    dated = {entry.line for entry, date in zip(entries, dates, strict=True) if date}
    fenced = _fenced(source)
    in_block = bool(dated & fenced)
    is_list = in_block or 2 * len(dated) >= len(entries)
    for entry, date in zip(entries, dates, strict=True):
        if date:
            yield from splitting.fit_to_notes(
                ImportEntry(entry.line, entry.text[date.end() :], fields=json_values.date_fields(date[1]))
            )
        elif not is_list:
            yield entry
        elif (entry.line in fenced or not in_block) and not _is_heading(entry.text):
            yield from splitting.fit_to_notes(entry)  # text outside the block is the assistant's own talk


def _fenced(source: list[str]) -> set[int]:
    numbers, inside = set(), False
    for number, line in enumerate(source, 1):
        if line.startswith(("```", "~~~")):
            inside = not inside
        elif inside:
            numbers.add(number)
    return numbers


def _is_heading(text: str) -> bool:
    return bool(_HEADING.fullmatch(text) or splitting.EMPHASISED_HEADING.fullmatch(text))
