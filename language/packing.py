"""Decides which notes fit in the room that a prompt has for them."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from language.framing import RECALLED, STANDING

SMALLEST_WINDOW = 4096
MAX_RECALLED = 5
MAX_HELD_BACK = 500
CHEAPEST_NOTE = 3


class HasTokens(Protocol):
    @property
    def tokens(self) -> int: ...


Item = TypeVar("Item", bound=HasTokens)


def room(setting: int, window: int) -> int:
    return min(setting, window * 8 // 100) if window >= SMALLEST_WINDOW else 0


def more_than_fit(room: int) -> int:
    """Return a number of notes that can never fit, so that callers need to fetch no more than that."""
    return room // CHEAPEST_NOTE + 1


def standing(room: int, first: Sequence[Item], others: Sequence[Item]) -> list[Item]:
    """Choose the notes for the prompt's start. `first` has pinned notes and instructions. Both lists are best first."""
    space = room - STANDING.tokens
    chosen = _fill(first, space)
    space -= _cost(chosen)
    if len(chosen) == len(first) and _cost(others) <= space:
        return [*chosen, *others]
    return chosen + _fill(others, space - _held_back(room, others))


def recalled(room: int, standing: Sequence[Item], candidates: Iterable[Item]) -> list[Item]:
    """Choose the notes for the end of the prompt, in the room that the standing notes leave."""
    left = room - (STANDING.tokens + _cost(standing) if standing else 0)
    return _fill(candidates, min(left, MAX_HELD_BACK) - RECALLED.tokens)[:MAX_RECALLED]


def _held_back(room: int, notes: Sequence[HasTokens]) -> int:
    """Reserve room for recalling any five notes. This takes at most half of the room, unless one note needs more."""
    longest = sorted((note.tokens for note in notes), reverse=True)[:MAX_RECALLED]
    five, one = RECALLED.tokens + sum(longest), RECALLED.tokens + sum(longest[:1])
    return min(MAX_HELD_BACK, five, max(room // 2, one if one <= room else 0))


def _fill(notes: Iterable[Item], space: int) -> list[Item]:
    chosen = []
    for note in notes:
        if note.tokens <= space:
            chosen.append(note)
            space -= note.tokens
    return chosen


def _cost(notes: Iterable[HasTokens]) -> int:
    return sum(note.tokens for note in notes)
