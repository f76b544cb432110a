"""Turns a message into its digest: the passages, vectors, terms and hidden spans that the index and snippets need."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import islice

from language import embedder
from language.embedder import Vector
from search.engine import chunking, digest_format, redaction
from search.engine.chunking import Span
from search.engine.digest_format import Passage, PassageFlag
from search.engine.terms import hashed_terms

Embed = Callable[[str], Vector]

# With `redaction.MAX_EMBEDDINGS`, these limit the time for one message. Text past the first two limits is not indexed.
MAX_CHARACTERS = 2_200_000
MAX_SENTENCES = 100_000
MAX_EMBEDDED_PASSAGES = 250  # these are spread evenly, and the rest are found by their words

SECRET_REACH = 10_000  # this much more is read, to find a secret that crosses MAX_CHARACTERS


def digest(text: str, embed: Embed) -> bytes:
    text = redaction.well_formed(text[: MAX_CHARACTERS + SECRET_REACH])
    secrets = redaction.secret_spans(text)
    text = redaction.blanked(text, secrets)[:MAX_CHARACTERS]
    sentences = list(islice(chunking.sentences(text), MAX_SENTENCES))
    spans = [span for span in chunking.passages(text, sentences) if _says_something(text[slice(*span)])]
    embedded = spans[:: math.ceil(len(spans) / MAX_EMBEDDED_PASSAGES) or 1]

    guard = redaction.SensitiveFilter()
    sensitive = _sensitive_sentences(text, sentences, embedded, guard)
    chosen = guard.embed if embed is embedder.embed else embed

    passages = []
    with_vectors = set(embedded)
    for span in spans:
        for flags, wording in _wordings(text, span, sensitive):
            vector = chosen(wording) if span in with_vectors else None
            asks = PassageFlag.ASKS if wording.endswith(("?", "？")) else 0
            passages.append(Passage(*span, flags | asks, hashed_terms(wording), vector))
    return digest_format.pack(passages, [(*span, True) for span in secrets] + [(*span, False) for span in sensitive])


def _sensitive_sentences(
    text: str, sentences: list[Span], embedded: list[Span], guard: redaction.SensitiveFilter
) -> list[Span]:
    def reveals(piece: Span) -> bool:
        around = [redaction.redact(text, passage, ()) for passage in _overlapping(embedded, piece)]
        wording = redaction.redact(text, piece, ())
        return _says_something(wording) and guard.hides(wording, *around[:1])

    return [sentence for sentence in sentences if any(map(reveals, chunking.pieces(text, sentence)))]


def _wordings(text: str, span: Span, sensitive: list[Span]) -> list[tuple[PassageFlag, str]]:
    """Return the passage's text for searches that include sensitive topics, and for searches that do not."""
    whole = redaction.redact(text, span, ())
    left_out = [(*sentence, False) for sentence in _overlapping(sensitive, span)]
    if not left_out:
        return [(PassageFlag.WITH_SENSITIVE | PassageFlag.WITHOUT_SENSITIVE, whole)]
    rest = redaction.redact(text, span, left_out)
    return [
        (PassageFlag.WITH_SENSITIVE, whole),
        *([(PassageFlag.WITHOUT_SENSITIVE, rest)] if _says_something(rest) else []),
    ]


def _overlapping(spans: list[Span], span: Span) -> list[Span]:
    first = bisect_right(spans, span[0], key=lambda other: other[1])
    return spans[first : bisect_left(spans, span[1], key=lambda other: other[0])]


def _says_something(text: str) -> bool:
    return any(map(str.isalnum, text))
