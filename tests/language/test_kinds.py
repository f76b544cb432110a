import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language.embedder import embed
from language.kinds import pick_kind
from training import fitting
from training import kinds as training


def kind_of(text):
    return pick_kind(text, embed(text))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I work as a vet in Cork", "fact"),
        ("User has a son called Emil.", "fact"),
        ("Я живу в Омске", "fact"),
        ("Preparing for a job interview next week", "context"),
        ("Estoy buscando piso este mes", "context"),
        ("我正在准备考试", "context"),
        ("User prefers trains to planes.", "preference"),
        ("Ich mag keinen Fisch", "preference"),
        ("寿司が好きです", "preference"),
        ("Always answer in plain English", "instruction"),
        ("User prefers short answers with no emojis.", "instruction"),
        ("Réponds en deux phrases", "instruction"),
        ("Por favor, responda sem rodeios", "instruction"),
        ("asdf asdf", "other"),
        ("?!", "other"),
        ("", "other"),
    ],
)
def test_the_kind_is_picked(text, kind):
    assert kind_of(text) == kind


def test_the_test_half_meets_the_target():
    assert training.scores()["all"] >= 0.90


def test_no_test_example_is_trained_on():
    trained = {text for _, text in fitting.read("kinds", "train")}
    assert trained.isdisjoint(text for _, text in fitting.read("kinds", "test"))


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text(max_size=240))
def test_any_text_gets_a_kind(text):
    assert kind_of(text) in {"fact", "context", "preference", "instruction", "other"}
