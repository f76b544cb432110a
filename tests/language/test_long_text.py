"""Awkward text at the largest sizes allowed. Work that is quadratic would not finish."""

import datetime
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from language import commands, embedder, tidy, unicode
from language.extraction.proposals import propose
from language.follow_ups import is_follow_up
from language.ranking import ENDS, Query
from language.sentences import sentences
from language.subject.tokens import tokens
from language.unicode import normalize
from language.words import words

FORMS = ["NFC", "NFD", "NFKC", "NFKD"]
MARKS = "a" + "\u0301\u0316" * 200_000
RUNS = ["\u0301\u0316", "a", " ", "\n", "[", '"', "-", "1", "`", "<", "我", "😀", "\ufdfa", "?"]
JOINING = "ae ぬｶ\uff9e\u3099\u0301\u0316\u0323\u0344\u0f73\u1100\u1161\u11a8가\u314f\u0bc6\u0bbe\ufdfa\ufb01\ud83d"


@pytest.mark.parametrize("form", FORMS)
@given(st.text(st.sampled_from(JOINING), max_size=40))
def test_normalizing_in_pieces_gives_the_usual_result(form, unit):
    text = f"x{unit}" * 300
    assert normalize(form, text) == unicodedata.normalize(form, text)


def test_no_piece_starts_with_a_character_that_can_join_the_one_before():
    decomposed = (unicodedata.normalize("NFD", chr(code)) for code in range(sys.maxunicode + 1))
    joining = {second for parts in decomposed if len(unicodedata.normalize("NFC", parts)) == 1 for second in parts[1:]}
    assert len(joining) > 100
    assert not any(map(unicode._stands_alone, joining))


@pytest.mark.parametrize("run", ["\u0301\u0316", "\u0f73", "\uff9e\u0301"], ids=ascii)
def test_an_endless_run_of_marks_loses_none(run):
    assert sorted(normalize("NFKD", run * 200_000)) == sorted(unicodedata.normalize("NFKD", run) * 200_000)


def test_everything_that_normalizes_takes_an_endless_run_of_marks():
    assert tidy.tidy(MARKS)[:2] == "á\u0316"
    assert words(MARKS) == tokens(MARKS) == ["a"]


@given(st.text("ab \t\n\u3000\u200b\x00", max_size=20))
def test_tidying_in_pieces_keeps_single_spaces(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tidy, "_PIECE", 3)
        assert tidy.tidy(text) == " ".join(text.replace("\u200b", "").replace("\x00", "").split())


@pytest.mark.parametrize("run", RUNS, ids=ascii)
def test_a_turn_reads_only_the_ends_of_the_longest_message(run):
    text = run * (2_000_000 // len(run))
    assert commands.to_remember(f"Remember that I like tea.\n{text}") == "I like tea."
    assert len(commands.to_forget(f"Forget x{text}")) <= commands.LOOK_AHEAD
    assert not is_follow_up(text)
    assert len(Query(text).text) == 2 * ENDS + 1
    assert propose(text, datetime.date(2026, 3, 1)) == []


def test_a_long_text_is_embedded_by_its_ends():
    start, end = "I keep bees. " * 50, " I play the cello." * 50
    assert (embedder.embed(start + "我" * 2_000_000 + end) == embedder.embed(start + end)).all()


def test_a_long_line_is_split_into_the_same_sentences_as_a_short_one():
    assert sentences("I keep bees. " * 5000) == ["I keep bees. "] * 5000
    assert sentences("“" * 300_000) == ["“" * 300_000]
    assert sentences("Hello" + "\n" * 1_000_000) == ["Hello" + "\n" * 1_000_000]
