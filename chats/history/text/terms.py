"""The words of a text as numbers, so that a digest holds no text and loading one needs no stemming."""

import re
import zlib

from memory.text import words

_HAN = re.compile("[\u3400-\u9fff]")  # one such character is often a whole word
_CAMEL_CASE = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b")
_HUMP = re.compile("(?=[A-Z])")


def hashed_terms(text: str) -> list[int]:
    parts = " ".join(_HUMP.sub(" ", name) for name in _CAMEL_CASE.findall(text))
    found = {*words.terms(f"{text} {parts}"), *_HAN.findall(text)}
    return sorted({zlib.crc32(term.encode()) for term in found})
