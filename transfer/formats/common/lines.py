"""Splits text at every kind of line break, and removes a line's bullet or number."""

import re

_LINE_END = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")


def split(text: str) -> list[str]:
    return _LINE_END.split(text)


def count(text: str) -> int:
    """Count the lines without the cost of splitting the text."""
    ends = sum(map(text.count, "\n\r\v\f\x85\u2028\u2029")) - text.count("\r\n")
    return ends + bool(text and not _LINE_END.match(text[-1]))


_BULLET = r"[-*+–—] |[•◦▪▫■□●○‣⁃·・\uf0a7\uf0b7] ?"  # Word's Symbol fonts use the last two
_NUMBER = r"\(?\d{1,4}[.)] |\d{1,4}[、）．](?!\d) ?|\(?[a-z]\) "
LIST_MARKER = re.compile(rf"(?:{_BULLET}|{_NUMBER})(?:\[[ xX]\] )?")


def without_marker(line: str) -> str:
    return line[marker.end() :] if (marker := LIST_MARKER.match(line)) else line
