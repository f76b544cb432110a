"""Cleans up the text of a note, a title or a name."""

import re
import unicodedata

MAX_NOTE = 240

# This matches control characters, byte-order marks, and marks that reverse the direction of text.
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff\u202a-\u202e\u2066-\u2069]")


def tidy(text: str) -> str:
    """Return the text as a note stores it: on one line, with single spaces and composed characters."""
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub("", text).split()))
