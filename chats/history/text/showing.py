"""What a search result shows of a message and of its chat's title."""

import numpy as np

from chats.history.text import blobs, hiding, splitting
from chats.history.text.index import Hit

LONGEST_TITLE = 1_000
FEW_SPANS = 20  # quicker to walk than to filter


def snippet(text: str, blob: bytes, hit: Hit, query: str, include_sensitive: bool) -> str:
    """The passage that matched. The hit already names it and it always fits, so `query` is not read."""
    parts = blobs.unpack(blob)
    start, end, *_ = np.frombuffer(parts.passages, blobs.PASSAGE)[hit.passage].item()
    spans = np.frombuffer(parts.spans, blobs.SPAN)
    if len(spans) > FEW_SPANS:
        spans = spans[(spans["start"] < end) & (spans["end"] > start)]
    hidden = [span for span in spans.tolist() if span[2] or not include_sensitive]
    return hiding.well_formed(hiding.without(text, (start, end), hidden))[: splitting.PASSAGE_LENGTH]


def safe_title(title: str, include_sensitive: bool) -> str:
    """The title with its secrets masked, or nothing if it is on a sensitive topic that is not included."""
    title = hiding.well_formed(title[: 2 * LONGEST_TITLE])
    secrets = [(*span, True) for span in hiding.secret_spans(title)]
    masked = hiding.without(title, (0, LONGEST_TITLE), secrets)
    return "" if not include_sensitive and hiding.Guard().hides(masked, passage=masked) else masked
