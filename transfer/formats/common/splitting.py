"""Cuts other assistants' paragraphs and long values into texts that fit a note."""

import re
from collections.abc import Iterator
from dataclasses import replace

import sentencex
from markdown_it.common.utils import unescapeAll

from core.pacing import give_way
from language.secrets import find_secrets
from language.tidy import MAX_NOTE, tidy
from transfer.formats.common import lines
from transfer.formats.common.entries import ImportEntry
from transfer.formats.common.markdown import blocks

MAX_SPLIT = 100_000  # characters
LEFT_OUT = "[…]"
EMPHASISED_HEADING = re.compile(r"(\*{1,3}|_{1,3})[^*_]{0,80}[^*_.!?。]\1:?")

_MARKUP = re.compile(
    r"(?P<code>`[^`]+`)|(?P<escaped>\\.|&#?\w+;)|\*\*(?P<bold>[^*]+)\*\*|\[(?P<link>[^\[\]]+)\]\([^():\s]+\)"
)
_TAG = re.compile(r"^\[(?:[ xX]|stated|inferred)\] ")
_PAUSES = [re.compile(pattern) for pattern in (r"[.!?;] |[。！？；]", r"[,:] | [-–—] |[，、：]", " ")]
_FRAGMENT_BYTES = 16  # "Dr." or "Yes." cannot stand alone. Bytes are counted, since Chinese has few characters
_WRAPPED_WIDTH = 60
_WINDOW = 20 * MAX_NOTE


def fit_to_notes(entry: ImportEntry) -> Iterator[ImportEntry]:
    """Yield the entry if it fits a note, or else its sentences. One that is too long to split is refused later."""
    give_way()
    text = tidy(entry.text)
    if MAX_NOTE < len(text) <= MAX_SPLIT:
        yield from (replace(entry, text=part, fields=dict(entry.fields), split=True) for part in _cut_safely(text))
    elif text:
        yield replace(entry, text=text, fields=dict(entry.fields))


def paragraphs(markdown: str) -> Iterator[tuple[int, str]]:
    """Yield each paragraph, list item and block of code as one line of text, with the number of its first line."""
    _, tokens = blocks(markdown)
    for position, token in enumerate(tokens):
        first = token.map[0] + 1 if token.map else 1
        if token.type == "inline" and tokens[position - 1].type != "heading_open":
            in_item = tokens[position - 2].type == "list_item_open"
            found = [(first + offset, plain(text)) for offset, text in _unwrapped(token.content, in_item)]
        elif token.type != "inline" and not token.content.lstrip().startswith("<!--"):
            found = [(first, tidy(token.content))]
        else:
            continue
        yield from ((number, text) for number, text in found if text.strip("|-: "))


def plain(markdown: str) -> str:
    """Remove bold marks, escapes, and links to files that are not imported."""
    return tidy(_TAG.sub("", _MARKUP.sub(_shown, markdown)))


def _shown(markup: re.Match[str]) -> str:
    return markup["code"] or unescapeAll(markup["escaped"] or markup["bold"] or markup["link"])


def _unwrapped(paragraph: str, in_item: bool) -> Iterator[tuple[int, str]]:
    """A line continues the one above if an editor seems to have wrapped it. Otherwise it stands alone."""
    groups: list[tuple[int, list[str]]] = []
    above = ""
    for offset, line in enumerate(map(tidy, paragraph.split("\n"))):
        bare = lines.without_marker(line)
        if not in_item and EMPHASISED_HEADING.fullmatch(line):
            line = ""
        elif above and bare == line and line[:1] != "|" and (in_item or line[:1].islower() or _runs_on(above)):
            groups[-1][1].append(line)
        else:
            groups.append((offset, [bare]))
        above = line
    return ((offset, " ".join(parts)) for offset, parts in groups)


def _runs_on(line: str) -> bool:
    return len(line) >= _WRAPPED_WIDTH and line[-1] not in ".!?。！？"


def _cut_safely(text: str) -> list[str]:
    """If a cut separates a secret from the words that reveal it, no check would find it, so LEFT_OUT replaces it."""
    parts = _cut(text)
    if not (spans := find_secrets(text)):
        return parts
    evident = {part[start:end] for part in parts for start, end in find_secrets(part)}
    edges = [0, *(edge for start, end in spans if text[start:end] not in evident for edge in (start, end)), len(text)]
    return _cut(LEFT_OUT.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))


def _cut(text: str) -> list[str]:
    return [part for sentence in _sentences(text) for part in _parts(sentence)]


def _sentences(text: str) -> Iterator[str]:
    """The splitter gets one window at a time, so that the time stays linear."""
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW]
        ends = _sentence_ends(window)
        if start + _WINDOW < len(text):  # the window's last sentence is unfinished
            ends = ends[:-1] or [window.rfind(" ", 1) + 1 or _WINDOW]
        yield from (window[a:b].strip() for a, b in zip([0, *ends], ends, strict=False))
        start += ends[-1]


def _sentence_ends(text: str) -> list[int]:
    ends, at = [0], 0
    for sentence in sentencex.segment("en", text):
        if (found := text.find(sentence, at)) >= 0:
            at = found + len(sentence)
            if min(len(text[ends[-1] : at].encode()), len(text[at : at + MAX_NOTE].encode())) >= _FRAGMENT_BYTES:
                ends.append(at)
    return [*ends[1:], len(text)]


def _parts(sentence: str) -> Iterator[str]:
    """A sentence that is too long is cut at its strongest pause, but never so that a tiny part is left."""
    while len(sentence) > MAX_NOTE:
        last = min(MAX_NOTE, len(sentence) - MAX_NOTE // 8)
        cuts = (pause.end() for kind in _PAUSES for pause in [*kind.finditer(sentence, MAX_NOTE // 4, last)][-1:])
        cut = next(cuts, last)
        yield sentence[:cut].strip()
        sentence = sentence[cut:].strip()
    if sentence:
        yield sentence
