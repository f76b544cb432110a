"""Splits a note into tokens. Unlike search, this keeps what tells notes apart: case, symbols, signs and times."""

import re
from functools import lru_cache

import Stemmer

from language.unicode import normalize
from language.words import UNSPACED

_STEMMERS = {"en": "english", "de": "german", "es": "spanish", "fr": "french", "pt": "portuguese", "ru": "russian"}
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])"
_TOKEN = re.compile(
    rf"""
    \d+(?:[.:,/-]\d+)+                         # 9:30, 3.11, 2024-03-10
    | \d+
    | {_LETTER}+(?:[.@_]{_LETTER}+)*(?:\+\+|\#)?  # a word, an address, C++
    | (?<!\s)'(?:s|m|re|ve|d|ll|clock)\b
    | (?<!\S)[-–—](?!\S) | (?<!\d)-(?=\d)
    | [^\s@'"()\[\]«»“”„「」*`_¿¡-]
    """,
    re.VERBOSE,
)
_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_NOT = re.compile(
    r"\b(?:(ca|wo)n'?t|(do|does|did|is|are|was|were|has|have|had|should|would|could|must)n'?t)\b", re.IGNORECASE
)
_CLOCK = re.compile(r"\b(\d{1,2})(?:[:.](\d\d))? ?([ap])\.?m\b|\b(\d{1,2})[:h](\d\d)\b", re.IGNORECASE)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|x)\b|(?<=\d),(?=\d{3}\b)")
_ELISION = re.compile(r"\b([jlmndcs]|qu)'(?=\w)", re.IGNORECASE)


def _clock(match: re.Match[str]) -> str:
    """A time on the 24-hour clock; a whole hour is its bare number."""
    hour, minutes = int(match[1] or match[4]), match[2] or match[5] or "00"
    if match[3]:
        hour = hour % 12 + (12 if match[3] in "pP" else 0)
    return str(hour) if minutes == "00" else f"{hour}:{minutes}"


def tokens(text: str) -> list[str]:
    """Words, numbers and symbols, without Latin accents. A script without spaces gives single characters."""
    if not text.isascii():
        text = _ACCENTS.sub("", normalize("NFKD", text.replace("’", "'").replace("ß", "ss")))
        text = normalize("NFC", text)
    if "'" in text or "nt" in text:
        text = _ELISION.sub(r"\1 ", _NOT.sub(lambda match: f"{match[2] or 'can'} not", text))
    if any(map(str.isdigit, text)):
        text = _CLOCK.sub(_clock, _ORDINAL.sub("", text))
    return _TOKEN.findall(text)


@lru_cache(maxsize=20_000)
def stem(word: str, language: str) -> str:
    if language not in _STEMMERS:
        return word
    return str(Stemmer.Stemmer(_STEMMERS[language], 0).stemWord(word))
