"""Writes and reads plain text with one note a line."""

import re
from collections.abc import Iterator

from language.tidy import tidy
from transfer.formats.common.entries import ImportEntry
from transfer.formats.common.lines import LIST_MARKER, split, without_marker

_TABBED_MARKER = re.compile(r"\s*(?:[o§?*]|[a-zA-Z]\.|[ivxIVX]{1,5}\.|\d+(?:\.\d+)+\.?)\t")  # Word's nested lists
_NO_NOTE = re.compile(r"#{1,6}(?: .*)?|[-=*_ ]+|[+•·–—]|\d{1,4}[.)]|(?:```|~~~)\S*")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
DATE = re.compile(r"\[(\d{4}-\d\d[-\d:TZ+. ]{0,25}|(?:date )?unknown(?: date)?|no date)\](?: ?[-–—.:](?: |$)| )?", re.I)
_OTHER_FORMAT = re.compile(r"(?:\[ ?)?\{|%PDF|<!--")


def read(text: str) -> Iterator[tuple[int, str]]:
    """Yield each note with its line number. Bullets, numbering, headings and rules are dropped."""
    lines = [tidy(line[marker.end() :] if (marker := _TABBED_MARKER.match(line)) else line) for line in split(text)]
    for number, (before, line, after) in enumerate(zip(["", *lines], lines, [*lines[1:], ""], strict=False), 1):
        if not line or _NO_NOTE.fullmatch(line) or _is_underlined_heading(before, line, after):
            continue
        if line.startswith("\\") and _looks_marked(line):
            yield number, line[1:]
        else:
            yield number, without_marker(line)


def write(notes: list[str]) -> str:
    """A backslash goes before a note that would be read as a bullet, a number, a heading, a date or another format."""
    return "".join(f"\\{note}\n" if _looks_marked(note) else f"{note}\n" for note in notes)


def _looks_marked(line: str) -> bool:
    bare = line.lstrip("\\")
    return bool(LIST_MARKER.match(bare) or _NO_NOTE.fullmatch(bare) or DATE.match(bare) or _OTHER_FORMAT.match(bare))


def _is_underlined_heading(before: str, line: str, after: str) -> bool:
    # A rule under a note looks the same, so the underline must be about as long as its heading.
    underlined = not before and _UNDERLINE.fullmatch(after) and not LIST_MARKER.match(line)
    return bool(underlined and (after[0] == "=" or abs(len(after) - len(line)) <= 2))


def read_entries(text: str) -> list[ImportEntry]:
    return [ImportEntry(number, note) for number, note in read(text)]
