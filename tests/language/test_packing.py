from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from language import packing
from language.framing import RECALLED, STANDING


@dataclass(eq=False)
class Note:
    tokens: int


NOTES = st.lists(st.builds(Note, st.integers(packing.CHEAPEST_NOTE, 40) | st.integers(40, 750)), max_size=40)
ROOMS = st.integers(0, 3000)


def cost(frame, notes):
    return frame.tokens + sum(note.tokens for note in notes) if notes else 0


@pytest.mark.parametrize(
    ("setting", "window", "room"),
    [(1000, 4095, 0), (1000, 4096, 327), (1000, 8192, 655), (1000, 10**6, 1000), (0, 8192, 0)],
)
def test_the_room_is_the_smaller_of_the_setting_and_a_share_of_the_window(setting, window, room):
    assert packing.room(setting, window) == room


@given(ROOMS, NOTES, NOTES)
def test_both_parts_together_fit_the_room_with_their_frames(room, first, others):
    standing = packing.standing(room, first, others)
    recalled = packing.recalled(room, standing, [note for note in first + others if note not in standing])
    assert cost(STANDING, standing) + cost(RECALLED, recalled) <= room
    assert cost(RECALLED, recalled) <= 500
    assert len(recalled) <= 5


@given(ROOMS, NOTES, NOTES)
def test_the_order_is_kept_and_nothing_is_held_back_when_all_fits(room, first, others):
    standing, notes = packing.standing(room, first, others), first + others
    assert standing == [note for note in notes if note in standing]
    assert (standing == notes) == (cost(STANDING, notes) <= room)


@given(ROOMS, NOTES, NOTES)
def test_other_notes_never_cost_a_pinned_note_or_instruction_its_place(room, first, others):
    assert [note for note in packing.standing(room, first, others) if note in first] == packing.standing(
        room, first, []
    )


@given(st.integers(327, 3000), st.lists(st.builds(Note, st.integers(3, 120)), min_size=1, max_size=80))
def test_any_note_that_did_not_fit_can_be_recalled(room, others):
    standing = packing.standing(room, [], others)
    for note in others:
        assert note in standing or packing.recalled(room, standing, [note]) == [note]
