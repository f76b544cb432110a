"""Decides which notes fit in the room that a prompt has for them."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from language.framing import RECALLED, STANDING

SMALLEST_WINDOW = 4096
MAX_RECALLED = 5
MAX_HELD_BACK = 500
CHEAPEST_NOTE = 3


class Costed(Protocol):
    @property
    def tokens(self) -> int: ...


Item = TypeVar("Item", bound=Costed)


def room(setting: int, window: int) -> int:
    return min(setting, window * 8 // 100) if window >= SMALLEST_WINDOW else 0


def more_than_fit(room: int) -> int:
    """So many notes never fit, so packing needs no more than these of the best."""
    return room // CHEAPEST_NOTE + 1


def standing(room: int, first: Sequence[Item], others: Sequence[Item]) -> list[Item]:
    """The notes for the start of the prompt. `first` are pinned notes and instructions; each list is best first."""
    space = room - STANDING.tokens
    chosen = _fill(first, space)
    space -= _cost(chosen)
    if len(chosen) == len(first) and _cost(others) <= space:
        return [*chosen, *others]
    return chosen + _fill(others, space - _held_back(room, others))


def recalled(room: int, standing: Sequence[Item], candidates: Iterable[Item]) -> list[Item]:
    """The notes for the end of the prompt, in the room that the standing notes leave."""
    left = room - (STANDING.tokens + _cost(standing) if standing else 0)
    return _fill(candidates, min(left, MAX_HELD_BACK) - RECALLED.tokens)[:MAX_RECALLED]


def _held_back(room: int, notes: Sequence[Costed]) -> int:
    """Enough for any five of the notes, within half of the room. It is more than half only for one long note."""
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


def _cost(notes: Iterable[Costed]) -> int:
    return sum(note.tokens for note in notes)
