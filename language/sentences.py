"""Splits text into sentences."""

import re

import sentencex

# The library takes these words for abbreviations.
_MISSED_STOP = re.compile(r"\b(?:me|no|art|may|ill|miss|ok|OK)\. +(?=[A-Z])")


def sentences(text: str) -> list[str]:
    """The sentences keep their white space, so they add up to the text. A line break always ends a sentence."""
    found: list[str] = []
    for line in text.splitlines(keepends=True):
        if found and not line.strip():
            found[-1] += line
            continue
        parts = [part for part in sentencex.segment("en", line.encode(errors="replace").decode()) if part.strip()]
        starts, at = [0], len(parts[0]) if parts else 0
        for part in parts[1:]:
            if (start := line.find(part, at)) > 0:
                starts.append(start)
                at = start + len(part)
        starts = sorted({*starts, *(stop.end() for stop in _MISSED_STOP.finditer(line))})
        found += [line[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return found
