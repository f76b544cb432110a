import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language import situations
from language.follow_ups import is_follow_up
from language.ranking import ENDS, K1, B, Query, Ranker, best
from language.situation_words import situations_by_word
from language.words import terms
from training import fitting
from training import recall as training
from training.recall import embed

NOTES = [
    "Is vegetarian",
    "Lives in Oslo",
    "Drives a Peugeot 208",
    "Writes mostly Kotlin",
    "Has a poodle called Nori",
    "Loves film noir",
    "Wife Ada collects teapots",
    "Takes blood thinners",
]
WORDS = ["tea", "oslo", "poodle", "kotlin", "film", "the", "кофе", "寿司"]

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
phrases = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)


def ranker_of(texts, embed=embed, builtin=True):
    ranker = Ranker(builtin)
    rows = [ranker.add(text, embed(text)) for text in texts]
    return ranker, mask(ranker, rows)


def mask(ranker, rows):
    return np.isin(np.arange(len(ranker)), list(rows))


def first(query, texts=NOTES):
    ranker, among = ranker_of(texts)
    return texts[best(ranker.relevance(query, among), among, 1)[0]]


def narrow(text):
    """Another embedding model, of three dimensions."""
    vector = np.array([1, len(text), text.count("o")], np.float32)
    return vector / np.linalg.norm(vector)


@pytest.mark.parametrize(
    ("message", "note"),
    [
        ("What shall I cook?", "Is vegetarian"),
        ("Is it going to rain tomorrow?", "Lives in Oslo"),
        ("Write a function that reverses a string", "Writes mostly Kotlin"),
        ("I need an anniversary present", "Wife Ada collects teapots"),
        ("Which painkiller should I buy?", "Takes blood thinners"),
        ("Write a limerick about Nori", "Has a poodle called Nori"),
        ("Was soll ich morgen kochen?", "Is vegetarian"),
        ("Mi coche no arranca", "Drives a Peugeot 208"),
        ("Какая завтра погода?", "Lives in Oslo"),
        ("推荐一部电影", "Loves film noir"),
    ],
)
def test_a_request_finds_the_note_that_it_needs(message, note):
    assert first(Query(message)) == note


@pytest.mark.parametrize(
    ("test", "floor"),
    [
        ("people", 0.74),
        ("strangers", 0.74),
        ("direct", 0.97),
        ("follow-ups", 0.88),
        ("languages", 0.92),
        ("translated", 0.8),
    ],
)
def test_the_held_out_examples_are_found(test, floor):
    assert training.hit_rate(test) >= floor


def test_the_lexicon_names_only_fitted_situations():
    assert set().union(*situations_by_word().values()) <= set(situations.load().numbers)


def test_no_held_out_pair_is_trained_on():
    trained = {(note, request) for _, note, request in fitting.read("recall", "train")}
    assert not trained & {(row[1], row[-1]) for row in fitting.read("recall", "test")}


@pytest.mark.parametrize("message", ["Warum ist der Himmel blau?", "Почему небо голубое?", "你好"])
def test_a_foreign_request_that_names_no_situation_gets_the_plain_score(message):
    ranker, among = ranker_of([*NOTES, "Ich mag blau", "Люблю небо", "不吃肉"])
    assert np.array_equal(ranker.relevance(Query(message), among), ranker.scores(Query(message), among)[0])


@pytest.mark.parametrize(("model", "builtin"), [(narrow, False), (embed, False)])
def test_without_situations_the_score_is_the_plain_one(model, builtin, monkeypatch):
    monkeypatch.delattr(situations, "load")
    ranker, among = ranker_of(NOTES, model, builtin)
    query = Query("Groom my poodle", model)
    assert np.array_equal(ranker.relevance(query, among), ranker.scores(query, among)[0])


@pytest.mark.parametrize("reserved", [0, 5])
def test_an_empty_ranker_finds_nothing(reserved):
    ranker = Ranker()
    ranker.reserve(reserved)
    among = mask(ranker, [])
    assert best(ranker.relevance(Query("tea"), among), among) == []
    assert best(ranker.scores(Query("tea"), among)[0], among) == []


@pytest.mark.parametrize("builtin", [True, False])
def test_cues_count_for_relevance_and_not_for_search(builtin):
    ranker = Ranker(builtin)
    plain, cued = (ranker.add("Is a Quaker", embed("Is a Quaker"), cues) for cues in ("", "oaths, jury service"))
    query, among = Query("I was called for jury duty"), mask(ranker, [plain, cued])
    assert best(ranker.relevance(query, among), among) == [cued, plain]
    scores, _ = ranker.scores(query, among)
    assert scores[cued] == pytest.approx(scores[plain], abs=1e-6)
    assert not ranker.holding_all(["juri"]).any()


@pytest.mark.parametrize(
    "text",
    ["and for dinner?", "make it cheaper", "Why?", "What about Spain?", "shorter", "y para cenar?", "那晚饭呢？", "👍"],
)
def test_a_follow_up_is_recognised(text):
    assert is_follow_up(text)


@pytest.mark.parametrize(
    "text",
    [
        "What shall I cook?",
        "Recommend a book",
        "Android tips",
        "No-bake dessert ideas",
        "And now write a cover letter for a nursing job in Leeds",
        "推荐一部电影",
        "and " * 30,
    ],
)
def test_a_message_with_its_own_subject_is_no_follow_up(text):
    assert not is_follow_up(text)


def test_a_follow_up_finds_the_note_of_the_message_before_it():
    assert first(Query("make it cheaper", previous="Plan three dinners")) == "Is vegetarian"


def test_a_new_subject_ignores_the_message_before_it():
    assert Query("Recommend a movie", previous="Plan three dinners").text == "Recommend a movie"


@quick
@given(st.text(max_size=60) | st.text(min_size=801, max_size=900), st.text(max_size=900))
def test_a_query_is_embedded_once_and_bounded(text, previous):
    seen = []
    query = Query(text, lambda text: seen.append(text) or embed("tea"), previous)
    assert not seen
    ranker, among = ranker_of(NOTES)
    assert np.isfinite(ranker.relevance(query, among) + ranker.scores(query, among)[0]).all()
    assert seen == [query.text]
    assert len(query.text) <= 2 * ENDS + 1
    assert query.text.endswith(text[-ENDS:])


@quick
@given(st.lists(st.tuples(phrases, phrases, st.booleans()), max_size=25), phrases)
def test_relevance_does_not_depend_on_what_came_and_went(steps, message):
    used, held, query = Ranker(), {}, Query(f"Tell me about {message}", embed)
    for text, cues, drops_oldest in steps:
        held[used.add(text, embed(text), cues)] = text, cues
        if drops_oldest:
            used.relevance(query, mask(used, held))
            row = next(iter(held))
            used.discard(row, *held.pop(row))
    fresh = Ranker()
    rows = [fresh.add(text, embed(text), cues) for text, cues in held.values()]
    expected = fresh.relevance(query, mask(fresh, rows))[rows]
    assert used.relevance(query, mask(used, held))[list(held)] == pytest.approx(expected, abs=1e-4)


@quick
@given(st.lists(phrases, min_size=1, max_size=6), st.lists(phrases, max_size=6), phrases)
def test_notes_out_of_view_change_no_score(seen, unseen, message):
    query, count = Query(message, embed), len(seen)
    alone, among = ranker_of(seen)
    together, _ = ranker_of(seen + unseen)
    expected = alone.relevance(query, among)[:count]
    assert together.relevance(query, mask(together, range(count)))[:count] == pytest.approx(expected, abs=1e-4)


@quick
@given(st.lists(phrases, min_size=1, max_size=8), phrases)
def test_overlaps_are_bm25_as_a_share_of_the_query(texts, message):
    ranker, among = ranker_of(texts, narrow)
    wanted, notes = Query(message).terms, [terms(text) for text in texts]
    rarity = {term: math.log((len(notes) + 1) / (sum(term in note for note in notes) + 0.5)) for term in wanted}
    usual = sum(map(len, notes)) / len(notes)
    expected = [
        sum(
            rarity[term] / sum(rarity.values()) * (K1 + 1) / (1 + K1 * (1 - B + B * len(note) / usual))
            for term in wanted
            if term in note
        )
        for note in notes
    ]
    assert ranker.overlaps(wanted, among)[among] == pytest.approx(expected, abs=1e-5)


def test_best_keeps_to_the_mask_and_the_limit():
    scores, among = np.array([0.1, 0.9, 0.5, 0.7], np.float32), np.array([True, False, True, True])
    assert best(scores, among) == [3, 2, 0]
    assert best(scores, among, 2) == [3, 2]
