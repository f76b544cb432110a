from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language import sensitive_words
from language.embedder import embed
from language.sensitive import CONTEXT, TOPICS, sensitive_topic
from language.sensitive_words import SensitiveLexicon, is_english, tokens
from training import fitting
from training.sensitive import scores

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def topic(text: str) -> str | None:
    return sensitive_topic(text, embed(text))


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("I have diabetes", "health"),
        ("User takes escitalopram.", "health"),
        ("My daughter is allergic to peanuts", "health"),
        ("I earn $70,000 a year", "personal finances"),
        ("I go to the mosque on Fridays", "religion"),
        ("I always vote Labour", "politics"),
        ("User is bisexual.", "sexuality or gender identity"),
        ("I am of Armenian descent", "ethnicity"),
        ("I'm here on an H-1B visa", "immigration status"),
        ("I was convicted of theft", "criminal record"),
        ("I am a member of a trade union", "union membership"),
        ("Ich habe eine Schilddrüsenerkrankung", "health"),
        ("Tengo muchas deudas", "personal finances"),
        ("Je suis catholique", "religion"),
        ("Sou lésbica", "sexuality or gender identity"),
        ("У брата судимость", "criminal record"),
        ("我的签证下个月到期", "immigration status"),
        ("労働組合の組合員です", "union membership"),
    ],
)
def test_a_revealing_note_is_named_by_its_topic(note: str, expected: str) -> None:
    assert topic(note) == expected


@pytest.mark.parametrize(
    "note",
    [
        "I am a diabetes nurse",
        "User researches the history of Buddhism.",
        "I'm an immigration lawyer",
        "My dog has epilepsy",
        "Our service has too much technical debt",
        "Ich forsche über Krebs",
        "我是治疗糖尿病的医生",
    ],
)
def test_a_job_an_interest_a_pet_or_a_figure_of_speech_reveals_nothing(note: str) -> None:
    assert topic(note) is None


@pytest.mark.parametrize("note", ["I'm a lawyer and I have epilepsy", "I'm a gay librarian", "I blog about my cancer"])
def test_a_job_or_interest_does_not_hide_what_else_is_said(note: str) -> None:
    assert topic(note) is not None


@pytest.mark.parametrize(
    "note",
    [
        "",
        "I live in Turin",
        "我住在成都",
        "I'm left-handed",
        "I am vegetarian",
        "My sister lives in Oslo",
        "Answer in short paragraphs",
        "Me gusta el deporte",
        "Nie lubię kawy",
        "∆∆ ⌘ 🦊",
    ],
)
def test_an_everyday_note_passes(note: str) -> None:
    assert topic(note) is None


def test_scores_on_the_test_half_hold() -> None:
    measured = scores(fitting.read("sensitive", "test"))
    assert measured["caught"] >= 0.93
    assert measured["right topic"] >= 0.96
    assert measured["lookalike refused"] <= 0.1
    assert measured["everyday refused"] <= 0.005


def test_no_test_example_is_also_a_training_example() -> None:
    train, test = ({text.casefold() for *_, text in fitting.read("sensitive", half)} for half in ("train", "test"))
    assert not train & test


def test_every_section_of_the_word_lists_has_a_known_role() -> None:
    known = {*CONTEXT, "mine", "break", *(f"{name} {force}" for name in TOPICS for force in ("tells", "hints"))}
    used = {role for path in sensitive_words.FOLDER.glob("*.txt") for role, _ in sensitive_words.entries(path)}
    assert used == known


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Debts", ["money tells"]),
        ("technical debt", ["harmless"]),
        ("owes 1,200", ["money tells"]),
        ("owes thanks", []),
        ("Bronchitis", ["health tells"]),
        ("Brustkrebsdiagnose", ["health tells"]),
        ("他有哮喘", ["health tells"]),
        ("ゲイです", ["sexuality tells"]),
        ("ゲイン", []),
    ],
)
def test_word_list_patterns(tmp_path: Path, note: str, expected: list[str]) -> None:
    path = tmp_path / "words.txt"
    path.write_text(
        "[money tells]\ndebt, owe/owed #\n[harmless]\ntechnical debt\n"
        "[health tells]\n*itis, *krebs*, 哮喘\n[sexuality tells]\nゲイ\n",
        encoding="utf-8",
    )
    assert [role for span in SensitiveLexicon([path]).spans(tokens(note)) for role in span.roles] == expected


@pytest.mark.parametrize(
    ("note", "english"),
    [("I have a cold", True), ("dark mode", True), ("Ich wohne in Ulm", False), ("Nussallergie", False), ("猫", False)],
)
def test_english_is_told_from_other_languages(note: str, english: bool) -> None:
    assert is_english(tokens(note)) == english


@quick
@given(st.text(max_size=240))
def test_any_text_gets_a_topic_or_none(text: str) -> None:
    assert topic(text) in {None, *TOPICS.values()}


@quick
@given(st.text(max_size=240), st.booleans())
def test_spans_keep_every_token_in_order(text: str, english_only: bool) -> None:
    spans = sensitive_words.lexicon(english_only=english_only).spans(tokens(text))
    assert " ".join(span.text for span in spans) == " ".join(tokens(text))


@quick
@given(st.sampled_from(["Note number {} about topic {}", "Fact {}-{}", "I own {} books and {} pens"]), st.data())
def test_numbered_filler_is_never_refused(pattern: str, data: st.DataObject) -> None:
    numbers = st.integers(0, 10_000)
    assert topic(pattern.format(data.draw(numbers), data.draw(numbers))) is None


@quick
@given(st.sampled_from([str.upper, str.lower, str.title]), st.text(" \t", max_size=3), st.text(".! ", max_size=3))
def test_case_and_padding_do_not_hide_a_topic(change, before: str, after: str) -> None:
    assert topic(before + change("I have asthma") + after) == "health"
