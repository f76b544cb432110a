import re
import unicodedata

MAX_NOTE = 240

# Control characters, byte-order marks, and marks that reverse the direction in which text is shown.
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff\u202a-\u202e\u2066-\u2069]")


def tidy(text: str) -> str:
    """Text as a note holds it: one line, single spaces, composed characters."""
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub("", text).split()))
