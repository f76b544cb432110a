"""Reads "Remember that" and "Forget" at the start of a message."""

import re

from language.sentences import sentences
from language.words import stem, terms

LOOK_AHEAD = 2000  # far past the longest note

_START = r"[\s\ufeff\u200b]*(?:(?:please|pls)\b[\s,:]*)?"
_PLEASE = r"(?:[\s,:]*(?:please|pls)\b)?"
_REMEMBER = re.compile(
    rf"{_START}remember{_PLEASE}(?:[\s,:：]+that(?![\w'’-])|\s*[:：])(?:[\s,]*please\s*[,:])?[\s,:：]*", re.IGNORECASE
)
_FORGET = re.compile(rf"{_START}forget(?![\w'’-]){_PLEASE}[\s,:：]*", re.IGNORECASE)
_CLOSING_PLEASE = re.compile(r",? please([.!]*)$", re.IGNORECASE)
_QUESTION = re.compile(r"[?？؟][^\w?？؟]*+$")
_BULLET = re.compile(r"^(?:[-*•–]|\d{1,2}[.)])\s+")
_REMINISCING = re.compile(r"(?:one )?time (?:when|we|i|you)\b", re.IGNORECASE)
# "I like tea, can you suggest one?" is a statement and then a request. "I like tea, don't I?" is a question.
_BEFORE_REQUEST = re.compile(
    r"((?:i|we|my|our)\b[^?]{6,}?)\s?[,;—–] ?(?:so |and )?"
    r"(?:(?:can|could|would|will) you (?!remember|recall)"
    r"|(?:what|which|how|where) (?:should|shall|can|could|would) |any )",
    re.IGNORECASE,
)
_NO_OBJECT = re.compile(r"(?:about )?(?:it|that|this)\s*(?:[,.;!?–—-]|$|(?:and|then)\b)", re.IGNORECASE)

# Words that point at a note without saying which, and verbs that half of all notes hold.
_POINTING = "say said tell told mention note memory remember know everything anything thing stuff earlier last ever"
_COMMON = "like love prefer use want need live work call name"
POINTING, COMMON = ({stem(word) for word in text.split()} for text in (_POINTING, _COMMON))


def to_remember(message: str) -> str | None:
    """What the message asks to have saved: the rest of its first sentence, unless that is a question."""
    sentence = _rest_of_sentence(_REMEMBER, message)
    if _QUESTION.search(sentence):
        sentence = statement[1] if (statement := _BEFORE_REQUEST.match(sentence)) else ""
    if not any(map(str.isalnum, sentence)) or _REMINISCING.match(sentence):
        return None
    return _CLOSING_PLEASE.sub(r"\1", sentence)


def to_forget(message: str) -> str | None:
    """The words that describe what the message asks to have forgotten."""
    sentence = _rest_of_sentence(_FORGET, message)
    return sentence if sentence and not _NO_OBJECT.match(sentence) else None


def content_terms(description: str) -> list[str]:
    """The terms by which a description picks out notes."""
    found = set(terms(description)) - POINTING
    return sorted(found - COMMON or found)


def _rest_of_sentence(command: re.Pattern, message: str) -> str:
    opening = command.match(message[:200])
    lines = message[opening.end() : opening.end() + LOOK_AHEAD].splitlines() if opening else []
    return next(iter(sentences(_BULLET.sub("", lines[0]))), "").strip() if lines else ""
