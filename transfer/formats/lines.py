"""Plain text with one note a line, as people type it and as the text export writes it."""

import re
from collections.abc import Iterator

from language.tidy import tidy

_BULLET = r"[-*+–—] |[•◦▪▫■□●○‣⁃·・\uf0a7\uf0b7] ?"  # the last two are Word's, from its Symbol fonts
_NUMBER = r"\(?\d{1,4}[.)] |\d{1,4}[、）．](?!\d) ?|\(?[a-z]\) "
_MARKER = re.compile(rf"(?:{_BULLET}|{_NUMBER})(?:\[[ xX]\] )?")
_TABBED_MARKER = re.compile(r"\s*(?:[o§?*]|[a-zA-Z]\.|[ivxIVX]{1,5}\.|\d+(?:\.\d+)+\.?)\t")  # Word's inner levels
_NO_NOTE = re.compile(r"#{1,6}(?: .*)?|[-=*_ ]+|[+•·–—]|\d{1,4}[.)]|(?:```|~~~)\S*")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
DATE = re.compile(r"\[(\d{4}-\d\d[-\d:TZ+. ]{0,25}|(?:date )?unknown(?: date)?|no date)\](?: ?[-–—.:](?: |$)| )?", re.I)
_OTHER_FORMAT = re.compile(r"(?:\[ ?)?\{|%PDF|<!--")
_LINE_END = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")


def split(text: str) -> list[str]:
    return _LINE_END.split(text)


def count(text: str) -> int:
    """The number of lines, without the cost of making them."""
    ends = sum(map(text.count, "\n\r\v\f\x85\u2028\u2029")) - text.count("\r\n")
    return ends + bool(text and not _LINE_END.match(text[-1]))


def read(text: str) -> Iterator[tuple[int, str]]:
    """Each note with its line's number. Bullets, numbering, headings and rules are no part of any note."""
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


def without_marker(line: str) -> str:
    return line[marker.end() :] if (marker := _MARKER.match(line)) else line


def _looks_marked(line: str) -> bool:
    bare = line.lstrip("\\")
    return bool(_MARKER.match(bare) or _NO_NOTE.fullmatch(bare) or DATE.match(bare) or _OTHER_FORMAT.match(bare))


def _is_underlined_heading(before: str, line: str, after: str) -> bool:
    # A rule under a note looks the same, so the underline must be about as long as its heading.
    underlined = not before and _UNDERLINE.fullmatch(after) and not _MARKER.match(line)
    return bool(underlined and (after[0] == "=" or abs(len(after) - len(line)) <= 2))
