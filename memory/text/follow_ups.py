"""Tells a message that leans on the one before it ("and for dinner?") from one that stands alone."""

from memory.text.words import terms

MAX_CHARACTERS = 80


def is_follow_up(text: str) -> bool:
    return len(text) <= MAX_CHARACTERS and len(terms(text)) <= 2
