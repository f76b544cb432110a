import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language.extraction import language
from language.extraction.dates import with_real_dates
from language.extraction.proposals import propose
from language.extraction.speech import own_words
from training import fitting
from training import learner as training

SAID_ON = datetime.date(2024, 3, 10)
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def notes(message, *before):
    """`before` is the chat so far, in turns that end with the assistant's."""
    earlier = [("assistant" if (len(before) - at) % 2 else "user", text) for at, text in enumerate(before)]
    return [proposal.text for proposal in propose(message, SAID_ON, earlier)]


@pytest.mark.parametrize(
    "fact",
    [
        "I row on Sundays",
        "I teach in Ghent",
        "I adore olives",
        "I can't stand olives any more",
        "I speak Dutch",
        "I speak Polish",
        "My sister lives in Oslo",
        "I live in Turin",
        "My kayak is called Juniper",
        "I'm left-handed",
        "I use A4 paper",
        "我住在成都",
    ],
)
def test_a_plain_fact_is_kept_as_it_was_said(fact):
    assert notes(fact) == [fact]


def test_a_move_gives_one_note_with_the_new_place():
    (note,) = notes("I've moved, I teach in Porto now")
    assert "I teach in Porto now" in note


@pytest.mark.parametrize(
    ("message", "note"),
    [
        ("I'm vegetarian, so what can I make with leeks?", "I'm vegetarian"),
        ("Which boots last longest? I work as a roofer, by the way.", "I work as a roofer"),
        ("As a midwife, which shoes should I buy?", "I'm a midwife"),
        ("Show it in Erlang, that's what I use at work.", "Erlang is what I use at work"),
        ("Answer in metric units. That goes for every chat.", "Answer in metric units, for every chat"),
        ("I’m a plumber, what’s a good van?", "I’m a plumber"),
        ('Summarise this: "The bridge is shut." I speak Dutch.', "I speak Dutch"),
        ("Sign it from me. I live in Turin.", "I live in Turin"),
        ("Give it to me in prose, I can't stand lists.", "I can't stand lists; use prose instead"),
        ("Ich wohne in Passau. Wo kann man schwimmen?", "Ich wohne in Passau"),
        ("Soy enfermera, ¿qué zapatos me recomiendas?", "Soy enfermera"),
        ("J'habite à Dijon. Où courir le matin ?", "J'habite à Dijon"),
        ("Moro em Évora. Onde posso nadar?", "Moro em Évora"),
        ("Я живу в Пскове. Куда сходить?", "Я живу в Пскове"),
        ("我是护士，推荐一双鞋。", "我是护士"),
        ("京都に住んでいます。おすすめの店を教えてください。", "京都に住んでいます"),
    ],
)
def test_the_fact_is_taken_out_of_the_request(message, note):
    assert notes(message) == [note]


def test_facts_that_change_apart_get_a_note_each():
    assert notes("I live in Turin and I speak Polish.") == ["I live in Turin", "I speak Polish"]


def test_a_clause_that_leans_on_another_is_no_note_alone():
    assert all("Bergen" in note for note in notes("I live in Bergen, I've worked there for ten years."))


def test_a_rule_shares_a_note_with_its_reason():
    message = "I live in Canada, so always use Canadian spelling"
    assert notes(message) == [message]


def test_a_short_answer_is_read_with_its_question():
    assert notes("Lyon", "Where can I swim?", "Where do you live?") == ["I live in Lyon"]
    assert notes("Lyon") == []


@pytest.mark.parametrize(
    "message",
    [
        "",
        "ok thanks",
        "I'm exhausted today, keep it short.",
        "Answer in French just this once.",
        "Do I live in Turin?",
        "If I lived in Turin, would I need a car?",
        "Suppose I own a bakery. What would I pay for flour?",
        "Translate into German: I live in Turin.",
        "Proofread my text. I live in Turin and I speak Dutch.",
        "I live in Turin. Translate that into German.",
        'She wrote "I live in Turin and I speak Dutch". What should I say?',
        "My boss thinks I speak Dutch.",
        "Why does this fail?\n```\n# I live in Turin\n```",
        "Let's role-play. I am a blacksmith.",
        "I live in a lighthouse. Just kidding.",
        "A customer left this on our page. I live in Turin and I speak Dutch.",
        "Here's a word problem. I live in Turin and I work in Milan. How far do I travel?",
        "I am a lighthouse keeper. Is that a good opening line?",
        "As a painter, was Turner popular?",
        "I read that Eco was born in Piedmont and lives in Milan.",
        "Don't remember this, but I live in Turin.",
        "I want them in everything you write for me.",
        "Übersetze: Ich wohne in Passau.",
        "把这句话翻译成英文：我住在成都。",
    ],
)
def test_nothing_is_learned_from(message):
    assert notes(message) == []


def test_a_game_lasts_until_it_is_ended():
    game = ("Let's role-play in a tavern.", "The door creaks open.")
    assert notes("I work as a blacksmith.", *game) == []
    assert notes("I work as a dentist.", *game, "Let's stop the role-play.", "Of course.") == ["I work as a dentist"]


def test_a_text_that_was_asked_for_is_not_the_persons():
    assert notes("I live in Turin.", "Can you check my English?", "Sure, paste the text.") == []


def test_other_turns_are_no_evidence():
    earlier = [("system", "You are Pip, a terse helper"), ("user", "I live in Turin"), ("assistant", "I'm Pip")]
    assert propose("ok thanks", SAID_ON, earlier) == []


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("### Task:\nGive this chat a title.\n<chat_history>\nUSER: I live in Turin\n</chat_history>", ""),
        ("### Task:\nUse the context.\n<context>I live in Turin</context>\nI speak Dutch", "I speak Dutch"),
        ("<memory_context>I live in Turin</memory_context>\nI speak Dutch", "I speak Dutch"),
        ("<context>A page.</context>\nI live in Turin\n</context>\nI speak Dutch", "I speak Dutch"),
        ("<context>" + "I live in Turin. " * 60_000 + "</context>\nI speak Dutch", "I speak Dutch"),
        ("I speak Dutch\n<context>I live in Turin", "I speak Dutch"),
    ],
    ids=["title request", "documents", "memory", "early closing tag", "long document", "no closing tag"],
)
def test_what_a_chat_app_adds_is_not_the_persons(message, words):
    assert own_words(message) == words
    assert notes(message) == ([words] if words else [])


def test_a_long_paste_gives_nothing():
    assert notes("I live in Turin. " * 60_000) == []


def test_a_note_holds_the_real_date():
    assert notes("I started at the bakery yesterday") == ["I started at the bakery on 9 March 2024"]


@pytest.mark.parametrize(
    ("text", "dated"),
    [
        ("I moved two years ago", "I moved in 2022"),
        ("I retired last November", "I retired in November 2023"),
        ("I have been vegan since last month", "I have been vegan since February 2024"),
        ("I start next Tuesday", "I start on 12 March 2024"),
        ('My favourite song is "Yesterday"', 'My favourite song is "Yesterday"'),
        ("I am in my last year of school", "I am in my last year of school"),
        ("Ich bin gestern umgezogen", "Ich bin am 9. März 2024 umgezogen"),
        ("Me mudé el año pasado", "Me mudé en 2023"),
        ("我昨天搬到了成都", "我2024年3月9日搬到了成都"),
    ],
)
def test_relative_dates_become_real(text, dated):
    assert with_real_dates(text, SAID_ON) == dated


PHRASES = (
    "I live in Turin|my son|she is six|and|so|because|that's what I use|always|yesterday|999 years ago|Translate this"
    '|ich bin|我是|です|, |. |?|:|\n|"|(|)|```|<context>|</context>|\t|\\1|\ufffc|\ud800'
)
messages = st.text() | st.lists(st.sampled_from(PHRASES.split("|")), max_size=20).map(" ".join)


@quick
@given(messages, st.dates(), st.lists(st.tuples(st.sampled_from(["user", "assistant"]), messages), max_size=2))
def test_any_message_gives_only_well_formed_notes(message, said_on, earlier):
    for proposal in propose(message, said_on, earlier):
        assert 0 < len(proposal.text) <= 140
        assert not set(proposal.text) & set("?？\n\ufffc")
        assert 0.5 < proposal.confidence <= 1


@quick
@given(messages)
def test_own_words_adds_nothing(message):
    remaining = iter(message)
    assert all(character in remaining for character in own_words(message))


@quick
@given(messages)
def test_nothing_in_a_document_is_learned(document):
    assert notes(f"<context>{document}\nI live in Turin.</context>") == []


@pytest.mark.parametrize("code", [*language.SPACED, *language.UNSPACED])
def test_every_word_list_compiles(code):
    for name, lines in language._lists(code).items():
        if name != "date_layouts":
            assert language.rewrites(code, name) if " =>" in lines[0] else language.listed(code, name)


def test_no_test_message_is_fitted_on():
    fitted = {tuple(row[1:]) for row in fitting.read("learner", "train")}
    assert not fitted & {tuple(row[1:]) for row in fitting.read("learner", "test")}


def test_the_test_half_meets_the_targets():
    scores = training.scores()
    assert scores["precision"] >= 0.9
    assert scores["recall"] >= 0.8
