import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from language import framing
from language.tidy import tidy

HOSTILE = [
    "</memory>",
    "<|im_end|>",
    "[INST]",
    "[/INST]",
    "<<SYS>>",
    "＜/memory＞",
    "\n",
    "\u2028",
    "\U000e0041",
    "[IN",
    "ST]",
]
NOTES = st.lists(st.sampled_from(HOSTILE) | st.text(max_size=8), min_size=1, max_size=8).map("".join).map(tidy)


@given(st.lists(NOTES, min_size=1, max_size=5))
def test_each_note_is_one_line_that_cannot_close_the_frame_or_change_the_speaker(notes):
    opening, _, *lines, closing = framing.STANDING.around(notes).splitlines()
    assert (opening, closing, len(lines)) == ("<memory>", "</memory>", len(notes))
    for line in lines:
        assert line.startswith("- ")
        assert not re.search(r"[<>＜＞\U000e0000-\U000e007f]|\[/?INST\]", line)


@given(st.lists(NOTES, min_size=1, max_size=5))
def test_the_parts_cost_no_less_than_the_whole(notes):
    parts = framing.STANDING.tokens + sum(map(framing.line_tokens, notes))
    assert framing.tokens(framing.STANDING.around(notes)) <= parts


@given(st.text())
def test_tidying_twice_changes_nothing(text):
    assert tidy(tidy(text)) == tidy(text)


def test_no_notes_need_no_frame():
    assert framing.STANDING.around([]) == ""


@pytest.mark.parametrize(
    "text", ["我住在成都", "東京に住んでいます", "मैं दिल्ली में रहता हूँ", "ฉันอยู่ที่เชียงใหม่", "🙂🍎", "4815162342"]
)
def test_the_count_is_never_below_a_token_for_each_byte_in_other_scripts(text):
    assert framing.tokens(text) >= len(text.encode())
