"""Splits text into sentences."""

import re
from itertools import groupby

import sentencex

# The library takes these words for abbreviations.
_MISSED_STOP = re.compile(r"\b(?:me|no|art|may|ill|miss|ok|OK)\. +(?=[A-Z])")
_WINDOW = 6_000  # the library is quadratic in a run of quotation marks, so it gets this much of a line at a time


def sentences(text: str) -> list[str]:
    """The sentences keep their white space, so they add up to the text. A line break always ends a sentence."""
    found: list[str] = []
    for is_blank, group in groupby(text.splitlines(keepends=True), str.isspace):
        if is_blank:
            found[-1:] = ["".join([*found[-1:], *group])]
            continue
        for line in group:
            starts = sorted({*_starts(line), *(stop.end() for stop in _MISSED_STOP.finditer(line))})
            found += [line[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return found


def _starts(line: str) -> list[int]:
    starts, offset = [0], 0
    while True:
        window = line[offset : offset + _WINDOW]
        parts = [part for part in sentencex.segment("en", window.encode(errors="replace").decode()) if part.strip()]
        at = len(parts[0]) if parts else 0
        for part in parts[1:]:
            if (start := window.find(part, at)) > 0:
                starts.append(offset + start)
                at = start + len(part)
        if offset + _WINDOW >= len(line):
            return starts
        offset = max(starts[-1], offset + _WINDOW // 2)  # the window's last sentence is unfinished, and is read again
