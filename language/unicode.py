"""Unicode normalization in linear time."""

import unicodedata
from functools import lru_cache
from typing import Literal

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]

_PIECE = 256  # more than a note holds. No language puts more than 30 marks on a letter


def normalize(form: Form, text: str) -> str:
    """Use this in place of `unicodedata.normalize`, which is quadratic in a run of combining marks and holds the GIL.

    The text is normalized in pieces. The result is the same unless a run of marks is as long as a piece.
    """
    if text.isascii():
        return text
    pieces, start = [], 0
    while len(text) - start > _PIECE:
        end = next((at for at in range(start + _PIECE, start, -1) if _stands_alone(text[at])), start + _PIECE)
        pieces.append(unicodedata.normalize(form, text[start:end]))
        start = end
    return "".join([*pieces, unicodedata.normalize(form, text[start:])])


@lru_cache(maxsize=1024)
def _stands_alone(character: str) -> bool:
    """Only marks, and Hangul vowels and final consonants, can join or change places with the character before."""
    first = unicodedata.normalize("NFKD", character)[0]
    return unicodedata.category(first)[0] != "M" and not "\u1160" <= first <= "\u11ff"
