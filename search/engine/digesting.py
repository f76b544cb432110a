"""Reads a message once, into everything that the index and a snippet need of it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import islice

from language import embedder
from language.embedder import Vector
from search.engine import blobs, hiding, splitting
from search.engine.blobs import Flag, Passage
from search.engine.splitting import Span
from search.engine.terms import hashed_terms

Embed = Callable[[str], Vector]

# With `hiding.MAX_EMBEDDINGS`, these bound the time of one message. What lies beyond the first two cannot be found.
MAX_CHARACTERS = 2_200_000
MAX_SENTENCES = 100_000
MAX_EMBEDDED_PASSAGES = 250  # spread evenly; the rest are found by their words

SECRET_REACH = 10_000  # read past the last character, for a secret that straddles it


def digest(text: str, embed: Embed) -> bytes:
    text = hiding.well_formed(text[: MAX_CHARACTERS + SECRET_REACH])
    secrets = hiding.secret_spans(text)
    text = hiding.blanked(text, secrets)[:MAX_CHARACTERS]
    sentences = list(islice(splitting.sentences(text), MAX_SENTENCES))
    spans = [span for span in splitting.passages(text, sentences) if _says_something(text[slice(*span)])]
    embedded = spans[:: math.ceil(len(spans) / MAX_EMBEDDED_PASSAGES) or 1]

    guard = hiding.Guard()
    sensitive = _sensitive_sentences(text, sentences, embedded, guard)
    chosen = guard.embed if embed is embedder.embed else embed

    passages = []
    with_vectors = set(embedded)
    for span in spans:
        for flags, wording in _wordings(text, span, sensitive):
            vector = chosen(wording) if span in with_vectors else None
            asks = Flag.ASKS if wording.endswith(("?", "？")) else 0
            passages.append(Passage(*span, flags | asks, hashed_terms(wording), vector))
    return blobs.pack(passages, [(*span, True) for span in secrets] + [(*span, False) for span in sensitive])


def _sensitive_sentences(text: str, sentences: list[Span], embedded: list[Span], guard: hiding.Guard) -> list[Span]:
    def reveals(piece: Span) -> bool:
        around = [hiding.without(text, passage, ()) for passage in _overlapping(embedded, piece)]
        wording = hiding.without(text, piece, ())
        return _says_something(wording) and guard.hides(wording, *around[:1])

    return [sentence for sentence in sentences if any(map(reveals, splitting.pieces(text, sentence)))]


def _wordings(text: str, span: Span, sensitive: list[Span]) -> list[tuple[Flag, str]]:
    """How the passage reads to someone who includes sensitive topics, and to someone who does not."""
    whole = hiding.without(text, span, ())
    left_out = [(*sentence, False) for sentence in _overlapping(sensitive, span)]
    if not left_out:
        return [(Flag.WITH_SENSITIVE | Flag.WITHOUT_SENSITIVE, whole)]
    rest = hiding.without(text, span, left_out)
    return [(Flag.WITH_SENSITIVE, whole), *([(Flag.WITHOUT_SENSITIVE, rest)] if _says_something(rest) else [])]


def _overlapping(spans: list[Span], span: Span) -> list[Span]:
    first = bisect_right(spans, span[0], key=lambda other: other[1])
    return spans[first : bisect_left(spans, span[1], key=lambda other: other[0])]


def _says_something(text: str) -> bool:
    return any(map(str.isalnum, text))
