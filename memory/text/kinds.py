"""Picks a note's kind."""

from memory.text.embedder import Vector
from memory.text.words import words


def pick_kind(text: str, vector: Vector) -> str:
    found = set(words(text))
    if found & {"answer", "reply", "always", "never"}:
        return "instruction"
    if found & {"like", "likes", "prefer", "prefers", "love", "loves", "hate", "hates"}:
        return "preference"
    return "context" if found & {"currently", "planning", "working"} else "fact"
