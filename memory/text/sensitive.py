"""Tells whether a note reveals something sensitive about the person or someone close to them."""

from memory.text.embedder import Vector
from memory.text.sensitive_words import lexicon, tokens

TOPICS = {
    "health": "health",
    "money": "personal finances",
    "religion": "religion",
    "politics": "politics",
    "sexuality": "sexuality or gender identity",
    "ethnicity": "ethnicity",
    "immigration": "immigration status",
    "crime": "criminal record",
    "union": "union membership",
}


def sensitive_topic(text: str, vector: Vector) -> str | None:
    """The topic that the note reveals, in words fit to show, or None. `vector` is `embedder.embed(text)`."""
    roles = [role for span in lexicon(english_only=False).spans(tokens(text)) for role in sorted(span.roles)]
    if {"job", "interest", "pet"}.intersection(roles):
        return None
    return next((TOPICS[role.split()[0]] for role in roles if role.endswith(" tells")), None)
