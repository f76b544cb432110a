from itertools import permutations
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language.subject import Relation, relate
from language.subject.lexicon import lexicon
from training.pairs import false_merges, judge, outcomes, stores

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I use A4 paper", "I use A4 paper"),
        ("I row on Sundays", "User rows on Sundays."),
        ("Keep answers short", "User prefers concise replies."),
        ("Don't give long answers", "Keep replies brief"),
        ("My dog is called Biscuit", "User has a dog named Biscuit."),
        ("I can't stand coriander", "User hates cilantro."),
        ("I have a cat", "I have a cat called Miso"),
        ("Ich wohne in Kassel", "Der Nutzer lebt in Kassel."),
        ("Soy enfermera", "Trabajo como enfermera"),
        ("我住在成都", "用户居住在成都"),
    ],
)
def test_other_words_restate(old, new):
    assert judge(old, new) is Relation.RESTATES


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I teach in Ghent", "I've moved, I teach in Porto now"),
        ("I adore olives", "I can't stand olives any more"),
        ("I live in Leeds", "I live in Bristol"),
        ("I have one cat", "I have two cats"),
        ("My timezone is UTC+1", "My timezone is UTC-1"),
        ("I use Vim", "Switched from Vim to Helix"),
        ("I play squash on Thursdays", "I've given up squash"),
        ("I prefer tea to coffee", "I prefer coffee to tea"),
        ("Never use bullet points", "Use bullet points from now on"),
        ("I'm vegetarian", "I eat meat again"),
        ("I'm house hunting", "We've bought a house"),
        ("Ich esse Fleisch", "Ich esse kein Fleisch mehr"),
        ("Vivo en Lugo", "Me he mudado a Vigo"),
        ("Je fume", "Je ne fume plus"),
        ("Moro em Braga", "Mudei-me para Faro"),
        ("Я люблю кофе", "Я больше не люблю кофе"),
        ("我住在北京", "我搬到上海了"),
        ("東京に住んでいます", "福岡に引っ越しました"),
    ],
)
def test_a_change_overturns(old, new):
    assert judge(old, new) is Relation.OVERTURNS


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *permutations(["I speak Dutch", "I speak Polish", "My sister lives in Oslo", "I live in Turin"], 2),
        ("I own a bike", "I own a kayak"),
        ("My son Leo is 7", "My son Max is 9"),
        ("My work laptop is a Dell", "My home laptop is a MacBook"),
        ("Be brief in emails", "Be detailed in code reviews"),
        ("I lived in Rome", "I live in Milan"),
        ("I live in Milan", "I want to live in Rome"),
        ("I drink coffee", "I don't drink coffee after 3pm"),
        ("I have a dog", "I have a dog allergy"),
        ("I write C++", "I write C#"),
        ("Translate French into German", "Translate German into French"),
        ("Mario vive en Cádiz", "María vive en Cádiz"),
        ("Client Alder's file is in room 4", "Client Birch's file is in room 9"),
        ("我住在北京", "小王住在上海"),
        ("저는 서울에 살아요", "저는 부산을 좋아해요"),
    ],
)
def test_look_alikes_stay_apart_however_close_their_vectors(first, second):
    assert relate(first, second, 1.0) is Relation.DISTINCT
    assert relate(second, first, 1.0) is Relation.DISTINCT


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Leeds with my partner", "I live in Leeds"),
        ("I play football and hockey", "I play football"),
        ("I live in Leeds and work at a bank", "I moved to York"),
        ("Be brief", "Be brief in emails"),
    ],
)
def test_a_wording_that_would_lose_something_is_kept_apart(old, new):
    assert relate(old, new, 1.0) is Relation.DISTINCT


def test_the_held_out_pairs_score_above_their_floors():
    right = outcomes("test")
    assert mean(right[Relation.DISTINCT]) >= 0.98
    assert mean(right[Relation.RESTATES]) >= 0.72
    assert mean(right[Relation.OVERTURNS]) >= 0.72


@pytest.mark.parametrize("name", stores())
def test_no_two_notes_of_an_ordinary_store_merge(name):
    assert false_merges(stores()[name]) == []


SERIES = [
    "Note {} about gardening",
    "My plant number {} is a fern",
    "Fact {}",
    "User likes item {}.",
    "Task {} is now done",
    "Locker {} holds 3 coats",
    "I keep box {} in the attic",
    "My favourite thing {} is tea",
    "Notiz {} über den Garten",
    "第{}条笔记",
]


@seeded
@given(st.sampled_from(SERIES), st.lists(st.integers(0, 10_000), min_size=2, max_size=2, unique=True))
def test_members_of_a_numbered_series_stay_apart(template, numbers):
    assert relate(*map(template.format, numbers), 1.0) is Relation.DISTINCT


@seeded
@given(st.text(max_size=240), st.floats(-1, 1))
def test_any_text_restates_itself(text, similarity):
    assert relate(text, text, similarity) is Relation.RESTATES


def known_words(language):
    phrases = sorted(" ".join(phrase) for phrase in lexicon(language).exact)
    return st.lists(st.sampled_from(phrases) | st.sampled_from([*",.:-@7", "Oslo", "is", "not"]), max_size=8)


@seeded
@given(st.data(), st.sampled_from(["en", "de", "es", "fr", "pt", "ru", "zh", "ja"]))
def test_any_jumble_of_known_words_gets_an_answer(data, language):
    shared, old, new = (data.draw(known_words(language)) for _ in range(3))
    assert relate(" ".join(shared + old), " ".join(new + shared), 1.0) in Relation


@seeded
@given(st.text(max_size=240), st.text(max_size=240))
def test_any_two_texts_get_an_answer(old, new):
    assert relate(old, new, 1.0) in Relation
