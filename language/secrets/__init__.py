"""Finds passwords, codes, keys and card numbers in text.

`shapes` and `unlabelled` find what gives itself away, such as a vendor's key. `prose` and `usage` find what the words
around it give away. Every pattern is anchored or bounded, so the time is linear in the length of the text.
"""

from collections.abc import Iterator

from language.secrets import prose, shapes, unlabelled, usage
from language.secrets.matching import FoldedText, Span

__all__ = ["find_secrets", "holds_secret"]


def _spans(original: str) -> Iterator[Span]:
    text = FoldedText.of(original)
    yield from prose.find(text)
    yield from usage.find(text)
    yield from shapes.find(text)
    yield from unlabelled.find(text)


def find_secrets(text: str) -> list[tuple[int, int]]:
    """The start and end of each secret value, in order and apart from each other."""
    merged: list[Span] = []
    for start, end in sorted(_spans(text)):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def holds_secret(text: str) -> bool:
    return any(_spans(text))
