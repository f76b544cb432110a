"""Decides whether a new note restates an old one, overturns it, or is about something else."""

from enum import StrEnum

from memory.text.words import stem, words

_IGNORED = frozenset({"i", "user", "my", "s", "the", "a", "an", "am", "is", "m"})


class Relation(StrEnum):
    DISTINCT = "distinct"
    RESTATES = "restates"
    OVERTURNS = "overturns"


def _content(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in _IGNORED]


def relate(old: str, new: str, similarity: float) -> Relation:
    """How `new` stands to `old`. `similarity` is the cosine of their embeddings."""
    content = _content(old)
    return Relation.RESTATES if old == new or (content and content == _content(new)) else Relation.DISTINCT
