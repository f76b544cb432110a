import pytest
from hypothesis import given
from hypothesis import strategies as st

from language.commands import to_forget, to_remember


@given(
    st.sampled_from(["", "Please ", "please, ", "  \n", "\ufeff"]),
    st.sampled_from(["Remember that", "remember that", "REMEMBER THAT", "Remember please that", "Remember:"]),
    st.sampled_from([" ", ": ", ", ", "\n", " : "]),
    st.sampled_from(["", " What shall I bake?", "\nThanks!"]),
)
def test_case_please_and_a_colon_make_no_difference(before, command, gap, after):
    assert to_remember(f"{before}{command}{gap}my oven shows Celsius.{after}") == "my oven shows Celsius."


@pytest.mark.parametrize(
    "sentence",
    [
        "I see Dr. Lee on Mondays.",
        "I use Python 3.11 and Node.js.",
        "my site is example.org",
        "我住在成都。",
        "I like fruit, e.g. pears.",
    ],
)
def test_the_whole_sentence_is_saved(sentence):
    assert to_remember(f"Remember that {sentence}") == sentence


def test_a_closing_please_is_no_part_of_the_note():
    assert to_remember("Remember that I use A4 paper, please.") == "I use A4 paper."


@pytest.mark.parametrize(
    "message",
    [
        *("Remember that film?", "Remember that time in Paris?! So good.", "Remember that", "Remember that."),
        *("Do you remember that I row", "I remember that day.", "Remember that's wrong", "Remember thatched roofs"),
    ],
)
def test_a_question_or_a_mention_is_no_command(message):
    assert to_remember(message) is None


def test_forget_gives_the_words_that_describe_a_note():
    assert to_forget("Please forget: my kayak. Thanks!") == "my kayak."
    for message in (
        "Forget it, start again",
        "forget about it",
        "Forget",
        "Forgetting names is easy",
        "Forget-me-nots",
    ):
        assert to_forget(message) is None


@given(st.sampled_from(["Remember that ", "Forget ", ""]), st.text())
def test_any_message_gives_one_line_or_nothing(command, rest):
    for found in (to_remember(command + rest), to_forget(command + rest)):
        assert found is None or len(found.splitlines()) == 1


@pytest.mark.parametrize(
    ("message", "note"),
    [
        ("Remember that\n- I like jazz\n- I own a cat", "I like jazz"),
        ("Remember that:\n1. I like jazz", "I like jazz"),
        ("Remember that I like tea, can you suggest one?", "I like tea"),
        ("Remember that my oven is small, so what should I bake?", "my oven is small"),
        ("Remember that I like tea, don't I?", None),
        ("Remember that film we saw, can you name it?", None),
        ("Remember that time we went to Rome", None),
    ],
)
def test_only_a_statement_is_saved_and_without_its_bullet(message, note):
    assert to_remember(message) == note
