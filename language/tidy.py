"""Cleans up the text of a note, a title or a name."""

import re

from language.unicode import normalize

MAX_NOTE = 240

_PIECE = 50_000  # a list of all the words in a long text would take thirty times the memory of the text

# This matches control characters, byte-order marks, and marks that reverse the direction of text.
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff\u202a-\u202e\u2066-\u2069]")


def tidy(text: str) -> str:
    """Return the text as a note stores it: on one line, with single spaces and composed characters."""
    pieces = [" "]
    for start in range(0, len(text), _PIECE):
        visible = _UNSEEN.sub("", text[start : start + _PIECE])
        piece = " ".join(f".{visible}.".split())[1:-1]  # the dots keep a space at either end
        if piece := piece.lstrip() if pieces[-1].endswith(" ") else piece:
            pieces.append(piece)
    return normalize("NFC", "".join(pieces).strip())
