"""What a search result shows of a message and of its chat's title."""

import numpy as np

from language import sensitive
from search.engine import blobs, hiding, splitting
from search.engine.index import Hit

LONGEST_TITLE = 1_000
FEW_SPANS = 20  # quicker to walk than to filter


def snippet(text: str, blob: bytes, hit: Hit, include_sensitive: bool) -> str:
    """The passage that matched."""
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
    if include_sensitive:
        return masked
    # A title names a topic without saying whose it is, which the guard would let pass. But it is the person's own chat.
    return "" if sensitive.read(masked).force == "tells" or hiding.Guard().hides(masked, passage=masked) else masked
