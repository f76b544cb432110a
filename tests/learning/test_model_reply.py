import datetime
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from language.extraction.proposals import Proposal
from learning.model_prompt import PromptMessage, prompt
from learning.model_reply import BadAnswer, verified

DAY = datetime.date(2024, 3, 10)
SAID = [
    PromptMessage("ok thanks", DAY),
    PromptMessage("I’m a baker; I moved to Turin yesterday. 我住在成都。", DAY, "I am Pip"),
]
NOTE = {"message": 1, "quote": "I'm a baker", "text": "I am a baker", "confidence": 0.9, "replaces": None, "cues": []}


def proposals(**changes):
    thanks, found = verified(json.dumps({"notes": [NOTE | changes]}), SAID, notes_shown=2)
    return thanks + found


def test_a_quoted_note_is_kept_whatever_the_punctuation_or_the_number_given():
    assert verified(json.dumps({"notes": [NOTE | {"message": 0}]}), SAID, 0) == [[], [Proposal("I am a baker", 0.9)]]
    assert proposals(quote="住在成都", text="我住在成都") == [Proposal("我住在成都", 0.9)]


@pytest.mark.parametrize(
    "change",
    [
        {"quote": "I'm a butcher"},
        {"quote": "I'm a bake"},
        {"quote": ""},
        {"quote": None},
        {"quote": "I am Pip", "text": "I am Pip"},
        {"quote": "ok thanks"},
        {"text": "Am I a baker?"},
        {"text": "baker " * 50},
        {"text": "My baker's code is [hidden]"},
        {"confidence": 0.2},
        {"confidence": float("nan")},
        {"confidence": "high"},
    ],
    ids=str,
)
def test_a_note_is_dropped_for(change):
    assert proposals(**change) == []


def test_a_relative_date_that_the_model_left_becomes_real():
    (proposal,) = proposals(quote="I moved to Turin", text="I moved to Turin yesterday")
    assert proposal.text == "I moved to Turin on 9 March 2024"


@pytest.mark.parametrize(("number", "taken"), [(1, 1), (2, None), (-1, None), (True, None), ("0", None)])
def test_only_a_note_that_was_shown_can_be_replaced(number, taken):
    assert proposals(replaces=number)[0].replaces == taken


def test_cues_hold_no_secret():
    assert proposals(cues=["early starts", "password is plum-Tiger-88", 7, "x" * 99])[0].cues == "early starts"


@pytest.mark.parametrize("around", ["```json\n%s\n```", "<think>{maybe}</think>%s", "Here you are: %s {done}"])
def test_json_is_found_in_chatter(around):
    assert verified(around % json.dumps({"notes": [NOTE]}), SAID, 0)[1]


@pytest.mark.parametrize(
    "answer", ["", "none", "{}", '{"notes": 1}', '{"notes": [', '{"notes":' + "[" * 50_000], ids=len
)
def test_anything_else_is_a_bad_answer(answer):
    with pytest.raises(BadAnswer):
        verified(answer, SAID, 0)


values = st.recursive(st.none() | st.floats() | st.integers() | st.text(st.characters()), st.lists, max_leaves=4)


@given(st.dictionaries(st.sampled_from(list(NOTE)), values))
def test_any_answer_gives_only_well_formed_notes(changes):
    for proposal in proposals(**changes):
        assert 0.5 <= proposal.confidence < 1
        assert (proposal.text + proposal.cues).encode()


@given(st.text())
def test_a_message_stays_text_in_the_prompt(words):
    _, material = prompt([PromptMessage(words, DAY)], [words], "general", "")
    assert json.loads(material["content"])["messages"][0]["text"] == words
