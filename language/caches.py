"""Clears this process's caches of words from notes and messages."""

from language import sensitive_words, words
from language.subject import reading, tokens


def forget_words() -> None:
    for cached in (words.stem, tokens.stem, reading.read):
        cached.cache_clear()
    for english_only in (True, False):
        sensitive_words.lexicon(english_only=english_only).forget_words()
