"""Cuts a message into sentences, and gathers those into passages that fit a snippet."""

import math
import re
from collections.abc import Iterator

import sentencex

Span = tuple[int, int]

PASSAGE_LENGTH = 300
LONGEST_SENTENCE = 3_000  # a longer run of text is cut at a space

# A line that starts in lower case goes on from the one before: wrapped prose, or code.
_BLOCK_END = re.compile(r"\n(?![ \t]{0,40}[a-zа-яß-ÿ})\]])|(?<=[.!?])\r?\n")
# The splitter expects a capital after a full stop, which people in a chat often leave out.
_CASUAL_END = re.compile(r"(?:(?<=[^\W\d]{3})(?<!etc)\.|[!?]) (?=[a-zа-я])")
_PAUSES = ("\n", "; ", ", ", "；", "，", "、", " ")


def sentences(text: str) -> Iterator[Span]:
    """Every character but the white space between sentences falls in exactly one."""
    for block in _split(text, (0, len(text)), _BLOCK_END):
        for start, end in pieces(text, block, LONGEST_SENTENCE):
            cuts = [found["start_index"] for found in sentencex.get_sentence_boundaries("en", text[start:end])]
            for first, last in zip([0, *cuts[1:]], [*cuts[1:], end - start], strict=True):
                yield from _split(text, (start + first, start + last), _CASUAL_END)


def pieces(text: str, span: Span, longest: int = PASSAGE_LENGTH) -> Iterator[Span]:
    """Cut the span into parts of similar length, at a pause if there is one."""
    start, end = span
    while end - start > longest:
        aim = math.ceil((end - start) / math.ceil((end - start) / longest))
        earliest, latest = start + aim * 2 // 3, start + min(longest, aim * 5 // 4)
        cut = next((at + 1 for pause in _PAUSES if (at := text.rfind(pause, earliest, latest)) > 0), start + aim)
        yield from _trimmed(text, start, cut)
        start = cut
    yield from _trimmed(text, start, end)


def passages(text: str, spans: list[Span]) -> list[Span]:
    """Group sentences into passages. A paragraph or a heading starts a new one unless the last is short."""
    found: list[Span] = []
    for start, end in (piece for span in spans for piece in pieces(text, span)):
        if found and end - found[-1][0] <= PASSAGE_LENGTH:
            first, last = found[-1]
            enough = PASSAGE_LENGTH // (4 if text[start] == "#" else 2)
            if last - first < enough or text.count("\n", last, start) < 2:
                found[-1] = first, end
                continue
        found.append((start, end))
    return found


def _split(text: str, span: Span, at: re.Pattern[str]) -> Iterator[Span]:
    start, end = span
    for match in at.finditer(text, start, end):
        yield from _trimmed(text, start, match.end())
        start = match.end()
    yield from _trimmed(text, start, end)


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    part = text[start:end].lstrip()
    if part:
        yield end - len(part), end - len(part) + len(part.rstrip())
