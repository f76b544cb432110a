"""Views of a text that keep every character in its place, and patterns made from word lists."""

import re
from dataclasses import dataclass

from language.unicode import normalize

Span = tuple[int, int]

LETTER = "a-zßа-я"
CJK = "\u3040-\u30ff\u3400-\u9fff"

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(odd): ord(usual)
    for odds, usual in [
        ("\t\r\u00a0\u2009\u202f\u3000", " "),
        ("‘’‚", "'"),
        ("“”„«»「」『』", '"'),
        ("‐‑–—−", "-"),
        ("、", ","),
    ]
    for odd in odds
}
_BARE = {code: ord(normalize("NFD", chr(code))[0].lower()) for code in range(0x41, 0x180)} | {
    code: ord(chr(code).lower().replace("ё", "е")) for code in range(0x400, 0x460)
}


def lower(text: str) -> str:
    """Lower case without accents. Unlike `words.fold`, it never changes the length."""
    return text.lower() if text.isascii() else text.translate(_BARE)


@dataclass(frozen=True)
class FoldedText:
    cased: str
    lowered: str

    @classmethod
    def of(cls, original: str) -> "FoldedText":
        cased = original.translate(_NARROW)
        return cls(cased, lower(cased))

    def before(self, position: int, reach: int) -> str:
        return self.lowered[max(0, position - reach) : position]

    def around(self, span: Span, reach: int) -> str:
        return self.lowered[max(0, span[0] - reach) : span[1] + reach]


def alternatives(entries: str) -> tuple[str, str]:
    """Patterns for a comma-separated list: one for scripts with spaces, and one for Chinese and Japanese.

    In an entry, `*` stands for any letters, and a space for a space, hyphen, underscore or nothing.
    """
    spaced: list[str] = []
    unspaced: list[str] = []
    for entry in sorted((part.strip() for part in lower(entries).split(",")), key=len, reverse=True):
        pattern = "[ _-]?".join(map(re.escape, entry.split())).replace(r"\*", f"[{LETTER}]{{0,16}}")
        if pattern:
            (unspaced if re.search(f"[{CJK}]", entry) else spaced).append(pattern)
    return "|".join(spaced) or "(?!)", "|".join(unspaced) or "(?!)"


def any_of(entries: str) -> str:
    """A pattern for any entry of the list as a whole word, in lowered text."""
    spaced, unspaced = alternatives(entries)
    return f"(?:(?<![{LETTER}])(?:{spaced})(?![{LETTER}])|{unspaced})"
