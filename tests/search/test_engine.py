import zlib
from datetime import UTC, date, datetime, timedelta
from statistics import mean
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language import date_ranges, embedder
from language.embedder import embed
from search.engine import analyzer, chunking, digest_format, redaction
from search.engine.analyzer import digest
from search.engine.index import HistoryIndex
from search.engine.snippets import safe_title, snippet
from training.history import places
from training.history_material import messages

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)

NOW = datetime(2025, 7, 31, 12, tzinfo=UTC)  # a Thursday
A, B, C = (UUID(int=number) for number in range(3))
ODD_TEXT = st.text(st.characters(), max_size=40) | st.text("aB .!?\n#猫。\ud800", max_size=700)


def noise(text: str) -> np.ndarray:
    """Stands for another model: of an odd width, off centre, and with no idea of meaning."""
    vector = np.random.default_rng(zlib.crc32(text.encode())).normal(1, 1, 100).astype(np.float32)
    return vector / np.linalg.norm(vector)


class Past:
    """An index with the texts and digests that the database would hold."""

    def __init__(self, *texts: str, model=embed) -> None:
        self.index, self.model, self.kept = HistoryIndex(), model, []
        for text in texts:
            self.say(text)

    def say(self, text: str, chat: UUID | None = None, at: datetime = NOW) -> None:
        number, blob = len(self.kept), digest(text, self.model)
        self.kept.append((text, blob))
        self.index.add([(number, chat or UUID(int=100 + number), at.timestamp(), blob)])

    def hits(self, query: str, **options):
        return self.index.search(query, self.model, **{"now": NOW, "include_sensitive": False, **options})

    def find(self, query: str, **options) -> list[str]:
        sensitive = options.get("include_sensitive", False)
        return [snippet(*self.kept[hit.message], hit, sensitive) for hit in self.hits(query, **options)]


def test_the_example_chats_are_found_among_many_others():
    right = {kind: [place <= 3 for place in found] for kind, found in places(others=80).items()}
    assert all(right["words"] + right["languages"])
    assert mean(right["meaning"]) >= 0.75
    assert mean(right["dates"]) >= 0.7


def test_a_reply_is_found_by_the_question_before_it():
    past = Past("The train leaves at nine", "Paint the fence in spring", "Juniper, after the tree")
    past.say("What is your kayak called?", A)
    past.say("Marigold, after the flower", A)
    assert past.find("name of the kayak")[:2] == ["What is your kayak called?", "Marigold, after the flower"]


@pytest.mark.parametrize("query", ["zeppelin", "where does the airship tie up"])
def test_the_snippet_of_a_long_message_is_the_part_that_matched(query):
    filler = [text for _, text in messages(8, seed=4)]
    past = Past("\n\n".join([*filler[:6], "The zeppelin is moored behind the old brewery.", *filler[6:]]))
    [shown] = past.find(query)
    assert "zeppelin is moored" in shown


def test_past_the_bounds_a_message_is_still_guarded_and_found_by_its_words(monkeypatch):
    monkeypatch.setattr(analyzer, "MAX_EMBEDDED_PASSAGES", 2)
    monkeypatch.setattr(redaction, "MAX_EMBEDDINGS", 2)
    filler = "\n\n".join(text for _, text in messages(12, seed=4))
    past = Past(f"{filler}\n\nI have asthma. The zeppelin is here. My password is Tr0ub4dor&3", "Airships are slow")
    passages = np.frombuffer(digest_format.unpack(past.kept[0][1]).passages, digest_format.PASSAGE)
    assert np.count_nonzero(passages["scale"]) == 2
    assert any(shown.endswith("… The zeppelin is here. My password is •••") for shown in past.find("zeppelin"))


@pytest.mark.parametrize("sensitive", [False, True])
def test_a_secret_is_masked_wherever_it_comes_up_in_its_message(sensitive):
    past = Past("The router password is Tr0ub4dor&3 for now. I typed Tr0ub4dor&3 twice.")
    assert past.find("router", include_sensitive=sensitive) == [
        "The router password is ••• for now. I typed ••• twice."
    ]


def test_a_digest_does_not_depend_on_the_secret_and_no_model_sees_it():
    seen = []

    def model(text):
        seen.append(text)
        return noise(text)

    assert digest("My password is Tr0ub4dor&3", model) == digest("My password is Xk9!mmq27Zp", model)
    assert "Tr0ub4dor" not in "".join(seen)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("I have diabetes. I love hiking.", "… I love hiking."),
        ("i love hiking. i have diabetes", "i love hiking. …"),
        ("I love hiking.\nLast year I was diagnosed with\ndiabetes.", "I love hiking. …"),
        ("- Go hiking\n- Since you have diabetes, pack snacks", "- Go hiking …"),
        ("Pack snacks. Given your diabetes, some employers will ask.", "Pack snacks. …"),
        ("我有糖尿病。我喜欢爬山。", "…我喜欢爬山。"),
    ],
)
def test_a_sensitive_sentence_is_shown_only_to_those_who_include_it(text, shown):
    past = Past(text)
    assert past.find("diabetes, hiking, snacks, 爬山") == [shown]
    assert past.find("diabetes, 糖尿病", include_sensitive=True) == [" ".join(text.split())]


def test_a_sensitive_sentence_has_no_say_in_the_ranking():
    one, other = (
        Past("Tea is ready", f"I have {what}. I love hiking.", f"I have {what}") for what in ("asthma", "lupus")
    )
    assert one.hits("asthma, tea, hiking") == other.hits("asthma, tea, hiking")
    assert {hit.message for hit in one.hits("asthma, tea, hiking")} == {0, 1}


@pytest.mark.parametrize(
    ("title", "shown", "shown_if_included"),
    [
        ("Trip to Rome", "Trip to Rome", "Trip to Rome"),
        ("Managing my diabetes", "", "Managing my diabetes"),
        ("My password is Tr0ub4dor&3", "My password is •••", "My password is •••"),
        ("Asylum application help", "", "Asylum application help"),
        ("Coming out to parents", "", "Coming out to parents"),
        ("Hospital rota spreadsheet", "Hospital rota spreadsheet", "Hospital rota spreadsheet"),
        ("", "", ""),
    ],
)
def test_titles(title, shown, shown_if_included):
    assert (safe_title(title, False), safe_title(title, True)) == (shown, shown_if_included)


def test_the_guard_and_the_index_share_a_vector(monkeypatch):
    seen = []
    monkeypatch.setattr(embedder, "embed", lambda text: seen.append(text) or embed(text))
    digest("I love hiking in the Alps.", embedder.embed)
    assert len(seen) == 1


DAYS = {
    "2025-07-31 1": "today, heute, aujourd’hui, 今天",
    "2025-07-30 1": "Yesterday, gestern, ayer, hier, ontem, вчера, 昨天的菜, 昨日の話",
    "2025-07-29 1": "the day before yesterday, avant-hier, 一昨日, 2 days ago, vor zwei Tagen, hace dos días, 两天前",
    "2025-07-28 1": "on Monday, last Monday, am Montag, el lunes, lundi, в понедельник, 周一, 月曜日",
    "2025-07-21 1": "Monday last week, 上周一, 先週の月曜日",
    "2025-07-26 2": "last weekend, letztes Wochenende, 上周末",
    "2025-07-21 7": "last week, letzte Woche, la semana pasada, la semaine dernière, na semana passada, 上周, 先週",
    "2025-07-14 7": "two weeks ago, il y a deux semaines, há duas semanas, две недели назад, 2週間前",
    "2025-07-28 7": "this week, diese Woche, cette semaine, на этой неделе, 这周, 今週",
    "2025-07-21 11": "in the last 10 days, the past ten days, últimos 10 días, 最近10天, since last week",
    "2025-06-01 30": "last month, в прошлом месяце, le mois dernier, o mês passado, 上个月, 先月, in June, 六月",
    "2025-03-01 31": "in March, im März, en marzo, en mars, em março, в марте, 3月, last March",
    "2024-12-01 31": "December, in December last year, 去年12月, 十二月",
    "2023-05-01 31": "in May 2023, Mai 2023, mayo de 2023, в мае 2023 года, 2023年5月, 2023-05, last week of May 2023",
    "2025-06-03 1": "on 3 June, June 3rd, the 3rd of June, am 3. Juni, el 3 de junio, le 3 juin, 3 июня, ６月３日",
    "2023-06-13 1": "2023-06-13, 13.6.2023, 6/13/2023, 13/6/2023, 13 June 2023, June 13 2023, 2023年六月十三号",
    "2024-02-29 1": "29 February",
    "2024-01-01 366": "last year, in 2024, 2024年, 去年, l'année dernière, в прошлом году",
    "2024-06-01 92": "last summer, summer 2024, l'été dernier",
    "2025-03-01 92": "between March and May, from March to May",
}


@pytest.mark.parametrize(
    ("query", "days"), [(query, days) for days, said in DAYS.items() for query in said.split(", ")]
)
def test_dates(query, days):
    [mention] = date_ranges.mentions(query, NOW.date())
    start, end = mention.readings[0]
    assert f"{start} {(end - start).days}" == days


@pytest.mark.parametrize(
    "query",
    ["may I ask", "April's party", "the march to Mars", "port 2023", "Python 3.11", "a week in Rome", "der Code hier"],
)
def test_what_only_looks_like_a_date(query):
    assert date_ranges.mentions(query, NOW.date()) == []


def test_a_day_is_the_persons_own():
    past = Past()
    past.say("Late soup", at=datetime(2025, 7, 30, 20, tzinfo=UTC))
    past.say("Early soup", at=datetime(2025, 7, 29, 20, tzinfo=UTC))
    assert past.find("What did we talk about yesterday?") == ["Late soup"]
    assert past.find("What did we talk about yesterday?", now=NOW.astimezone(ZoneInfo("Asia/Tokyo"))) == ["Early soup"]
    assert past.find("What did we talk about last week?") == []


def test_a_time_alone_lists_each_chat_before_it_repeats_one():
    past = Past()
    for minute, (text, chat) in enumerate([("a1", A), ("b1", B), ("b2", B), ("a2", A), ("c1", C)]):
        past.say(text, chat, NOW + timedelta(minutes=minute))
    assert past.find("today", limit=4) == ["c1", "b1", "a1", "a2"]


def test_a_month_means_the_latest_one_with_messages():
    past = Past()
    for year, month in [(2022, 3), (2023, 3), (2025, 7)]:
        past.say("A recipe for leek soup", at=datetime(year, month, 9, tzinfo=UTC))
    assert [hit.message for hit in past.hits("soup in March")] == [1, 0, 2]


@pytest.mark.parametrize("query", ["", "  \n", "?!* 🙂", "soup " * 100_000], ids=len)
def test_a_query_with_nothing_to_search_by_is_not_even_embedded(query):
    assert Past("soup").index.search(query, pytest.fail, now=NOW, include_sensitive=True) == []


def test_chats_can_be_chosen_left_out_removed_and_added_again():
    past = Past(model=noise)
    for chat in (A, B, C):
        past.say("Leek soup", chat)

    def found(**options):
        return {hit.chat for hit in past.hits("soup", **options)}

    past.index.shelve({A: 1, B: 2})
    assert (found(shelves=[1, 2], without=B), found(shelves=[]), found(without=UUID(int=9))) == ({A}, set(), {A, B, C})
    past.index.remove_chats([A, UUID(int=9)])
    assert found() == past.index.chats == {B, C}
    past.say("Pea soup", A)
    assert past.index.unshelved == [C, A]
    past.index.shelve({A: 1})
    assert past.find("leek", shelves=[1]) == ["Pea soup"]


def test_a_message_added_twice_is_one_hit():
    past = Past("Leek soup")
    past.index.add([(0, UUID(int=100), 0.0, past.kept[0][1])])
    assert past.find("soup") == ["Leek soup"]


def test_digests_of_another_model_are_found_by_their_words():
    past = Past("", "Paint the fence", "Mend the gate")
    past.model = noise
    past.say("Leek soup")
    assert (past.find("soup")[0], past.find("fence")[0]) == ("Leek soup", "Paint the fence")


@pytest.mark.parametrize("spoil", [lambda blob: b"", lambda blob: blob[:-1], lambda blob: b"\xff" + blob[1:]])
def test_an_unreadable_digest_adds_nothing(spoil):
    index, blob = HistoryIndex(), digest("Leek soup", noise)
    with pytest.raises(ValueError, match="digest"):
        index.add([(1, A, 0.0, blob), (2, A, 0.0, spoil(blob))])
    assert index.chats == set()


def test_a_large_index_finds_the_same_whether_loaded_or_grown():
    past = Past(model=noise)
    for number in range(1500):
        past.say(f"第{number}号 x{number}", UUID(int=number // 10), NOW - timedelta(hours=number))
    loaded = HistoryIndex()
    loaded.add((n, UUID(int=n // 10), NOW.timestamp() - 3600 * n, blob) for n, (_, blob) in enumerate(past.kept))
    for index in (past.index, loaded):
        for number in (0, 777, 1499):
            by_words = index.search(f"x{number}", noise, now=NOW, include_sensitive=False)
            vector = noise(past.kept[number][0])
            by_meaning = index.search("that", lambda _, v=vector: v, now=NOW, include_sensitive=False)
            assert by_meaning[0].message == number
            assert number in [hit.message for hit in by_words[:3]]
        hits = index.search("x777", noise, without=UUID(int=77), now=NOW, include_sensitive=False)
        assert len(hits) == 10
        assert UUID(int=77) not in {hit.chat for hit in hits}


@quick
@given(ODD_TEXT)
def test_passages_are_short_and_cover_the_text(text):
    text = redaction.well_formed(text)
    spans = chunking.passages(text, list(chunking.sentences(text)))
    assert all(0 < end - start <= 300 for start, end in spans)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


@quick
@given(st.lists(ODD_TEXT, max_size=3), ODD_TEXT, st.booleans())
def test_any_search_gives_short_snippets_and_one_hit_a_message(texts, query, sensitive):
    past = Past(*texts, model=noise)
    hits = past.hits(query, include_sensitive=sensitive)
    assert len({hit.message for hit in hits}) == len(hits)
    assert all(0 < len(shown) <= 300 and shown.encode() for shown in past.find(query, include_sensitive=sensitive))


DATE_WORDS = (
    "0 3 31 999 2023 9999 / . - 年 月 日 十 〇 前 May last since before between and years days ago summer".split()
)


@settings(quick, max_examples=500)
@given(st.lists(st.sampled_from([*DATE_WORDS, " ", " ", " "]), max_size=8), st.sampled_from(["", " "]))
def test_any_date_like_query_can_be_read(parts, gap):
    for mention in date_ranges.mentions(gap.join(parts), date(2024, 2, 29)):
        assert [date_ranges.seconds(days, NOW) for days in mention.readings]
