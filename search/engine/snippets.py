"""Writes the snippet and the chat title that a search result shows."""

import numpy as np

from language import sensitive
from search.engine import chunking, digest_format, redaction
from search.engine.index import Hit

LONGEST_TITLE = 1_000
FEW_SPANS = 20  # up to this many, a loop is faster than a NumPy filter


def snippet(text: str, blob: bytes, hit: Hit, include_sensitive: bool) -> str:
    """Return the passage that matched, redacted."""
    parts = digest_format.unpack(blob)
    start, end, *_ = np.frombuffer(parts.passages, digest_format.PASSAGE)[hit.passage].item()
    spans = np.frombuffer(parts.spans, digest_format.SPAN)
    if len(spans) > FEW_SPANS:
        spans = spans[(spans["start"] < end) & (spans["end"] > start)]
    hidden = [span for span in spans.tolist() if span[2] or not include_sensitive]
    return redaction.well_formed(redaction.redact(text, (start, end), hidden))[: chunking.PASSAGE_LENGTH]


def safe_title(title: str, include_sensitive: bool) -> str:
    """Mask the title's secrets. Return an empty title if it is sensitive and sensitive topics are excluded."""
    title = redaction.well_formed(title[: 2 * LONGEST_TITLE])
    secrets = [(*span, True) for span in redaction.secret_spans(title)]
    masked = redaction.redact(title, (0, LONGEST_TITLE), secrets)
    if include_sensitive:
        return masked
    # The classifier passes a topic that is nobody's in particular, but a title's topic is the person's own.
    return (
        ""
        if sensitive.read(masked).force == "tells" or redaction.SensitiveFilter().hides(masked, passage=masked)
        else masked
    )
