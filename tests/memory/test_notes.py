import pytest

from memory import writing
from memory.change import Origin
from memory.models import Note, NoteVersion, Source
from tests.support.cast import Caller
from tests.support.states import KAYAK, OVEN, ROWING, SECRET, SENSITIVE, given, learn


def test_a_new_note_says_what_it_is_and_where_it_came_from(ada):
    response = ada.send("POST", "notes/", {"text": OVEN})
    assert response.status_code == 201
    note = ada.ok("GET", f"notes/{response.json()['id']}/")
    expected = {"text": OVEN, "kind": "fact", "pinned": False, "project": None, "edited": False}
    assert note.items() >= (expected | {"source": "app", "app": "Test app"}).items()
    assert note["created_at"].endswith("Z")


def test_a_note_is_one_line_in_the_language_that_it_came_in(ada):
    assert ada.add("  I row\r\non\u2028Sundays\t")["text"] == ROWING
    assert ada.add("我住在成都")["text"] == "我住在成都"
    assert [note["text"] for note in ada.ok("GET", "notes/?q=成都")["results"]] == ["我住在成都"]


def test_the_limit_of_240_counts_characters(ada):
    longest = ("Ich mag Äpfel 🍎 " * 15)[:239] + "."
    assert ada.add(longest)["text"] == longest
    assert ada.refused("POST", "notes/", {"text": longest + "."}) == "too_long"


@pytest.mark.parametrize(
    ("text", "code"),
    [("word " * 60, "too_long"), (SECRET, "secret"), (SENSITIVE, "sensitive"), ("\u200b", "empty")],
)
def test_every_way_of_writing_passes_the_same_checks(ada, text, code):
    note, chat = ada.add(OVEN), ada.chat()
    assert ada.refused("POST", "notes/", {"text": text}) == code
    assert ada.refused("PATCH", f"notes/{note['id']}/", {"text": text}) == code
    assert ada.refused("POST", "import/", {"text": text}) == code
    assert ada.refused("POST", f"chats/{chat}/remember/", {"text": text}) == code
    assert ada.texts() == [OVEN]


def test_the_checks_come_in_their_order(ada, owner):
    ada.add(OVEN)
    owner.ok("PATCH", "org/", {"note_limit": 1})
    worst = f"{SENSITIVE}. {SECRET}. {'word ' * 60}"
    texts = [worst, f"{SENSITIVE}. {SECRET}", SENSITIVE, ROWING]
    codes = [ada.refused("POST", "notes/", {"text": text}) for text in texts]
    assert codes == ["too_long", "secret", "sensitive", "limit_reached"]
    assert ada.add(OVEN)["outcome"] == "already_kept"
    ada.ok("PATCH", "settings/", {"use_memory": False})
    assert ada.refused("POST", "notes/", {"text": worst}) == "memory_off"


def test_a_setting_allows_sensitive_topics_but_never_secrets(ada):
    assert ada.refused("POST", "notes/", {"text": SENSITIVE, "keep_anyway": True}) == "sensitive"
    ada.ok("PATCH", "settings/", {"include_sensitive": True})
    assert ada.add(SENSITIVE)["text"] == SENSITIVE
    assert ada.refused("POST", "notes/", {"text": SECRET}) == "secret"


def test_an_edit_picks_the_kind_again_unless_one_is_named(ada):
    note = ada.add(OVEN, kind="other")
    path = f"notes/{note['id']}/"
    assert note["kind"] == "other"
    pinned = ada.ok("PATCH", path, {"pinned": True})
    assert (pinned["kind"], pinned["edited"]) == ("other", False)
    edited = ada.ok("PATCH", path, {"text": "Always answer in bullet points"})
    assert (edited["kind"], edited["edited"], edited["pinned"]) == ("instruction", True, True)
    assert ada.ok("PATCH", path, {"text": ROWING, "kind": "context"})["kind"] == "context"


def test_a_note_said_twice_is_kept_once(ada):
    first, again = ada.add(OVEN), ada.send("POST", "notes/", {"text": OVEN})
    assert (again.status_code, again.json()["id"], again.json()["outcome"]) == (200, first["id"], "already_kept")
    assert ada.texts() == [OVEN]


def test_a_note_that_overturns_another_becomes_its_wording(ada):
    old, new = ada.add("I live in Ghent"), ada.add("I live in Porto")
    assert (new["id"], new["outcome"], new["replaced"]) == (old["id"], "reworded", "I live in Ghent")
    assert ada.texts() == ["I live in Porto"]


def test_notes_that_only_look_alike_or_are_in_different_scopes_all_stay(ada):
    for text in ("I speak Dutch", "I speak Polish", "My sister lives in Oslo", "I live in Turin"):
        ada.add(text)
    ada.add("I live in Porto", project=ada.project())
    assert len(ada.texts()) == 5


def test_learning_rewrites_only_its_own_unpinned_notes(ada):
    written = ada.add("I live in Ghent")["id"]
    learned = learn(ada, "I live in Porto")
    assert ada.ok("GET", f"notes/{learned}/")["contradicts"] == written
    ada.ok("DELETE", f"notes/{written}/")
    assert learn(ada, "I live in Turin") == learned
    ada.ok("PATCH", f"notes/{learned}/", {"pinned": True})
    assert learn(ada, "I live in Oslo") != learned


def test_an_earlier_wording_can_be_restored(ada):
    path = f"notes/{ada.add(OVEN)['id']}/"
    ada.ok("PATCH", path, {"text": ROWING})
    ada.ok("PATCH", path, {"project": ada.project()})
    history = ada.ok("GET", f"{path}history/")["results"]
    assert [wording["text"] for wording in history] == [ROWING, OVEN]
    assert ada.ok("POST", f"{path}restore/", {"version": history[1]["version"]})["text"] == OVEN
    assert [wording["text"] for wording in ada.ok("GET", f"{path}history/")["results"]] == [OVEN, ROWING, OVEN]
    assert ada.refused("POST", f"{path}restore/", {"version": 10**6}) == "not_found"


def test_restoring_passes_the_checks_as_they_are_now(ada):
    ada.ok("PATCH", "settings/", {"include_sensitive": True})
    path = f"notes/{ada.add(SENSITIVE)['id']}/"
    ada.ok("PATCH", path, {"text": ROWING})
    ada.ok("PATCH", "settings/", {"include_sensitive": False})
    version = ada.ok("GET", f"{path}history/")["results"][1]["version"]
    assert ada.refused("POST", f"{path}restore/", {"version": version}) == "sensitive"


def test_deleting_leaves_no_row_and_names_the_message_that_stays(ada):
    chat = ada.chat()
    turn = ada.turn("Remember that my kayak is called Juniper.", chat)
    path = f"notes/{turn['events'][0]['note']['id']}/"
    ada.ok("PATCH", path, {"text": "My kayak is called Hazel"})
    deleted = ada.ok("DELETE", path)
    assert (deleted["chat"], deleted["message"]) == (chat, turn["message"])
    assert (Note.objects.count(), NoteVersion.objects.count()) == (0, 0)
    assert ada.refused("GET", path) == "not_found"
    assert ada.ok("GET", "notes/?q=kayak")["results"] == []


def test_a_note_outlives_its_chat(ada):
    chat = ada.chat()
    note = ada.turn("Remember that I row on Sundays.", chat)["events"][0]["note"]
    ada.ok("DELETE", f"chats/{chat}/")
    assert ada.ok("GET", f"notes/{note['id']}/")["chat"] is None


def test_the_list_filters_and_searches_by_words_or_meaning(ada):
    project = ada.project()
    ada.add(OVEN, kind="fact")
    ada.add(KAYAK, kind="other", project=project)
    ada.add("I have a golden retriever", kind="fact", pinned=True)

    def found(query):
        return [note["text"] for note in ada.ok("GET", f"notes/?{query}")["results"]]

    assert found("kind=other") == found(f"project={project}") == found("q=junip") == [KAYAK]
    assert found("project=account&pinned=false") == found("q=ovens") == [OVEN]
    assert found("q=my pet dog") == ["I have a golden retriever"]
    assert found("q=quarterly taxation") == found("q=kayak&kind=fact") == []


def test_paging_skips_nothing_when_notes_are_deleted_on_the_way(ada):
    ada.ok("POST", "import/", {"text": "\n".join(f"Shelf {number} holds maps" for number in range(7))})
    seen, path = [], "notes/?page_size=3"
    while path:
        page = ada.ok("GET", path.removeprefix("http://testserver"))
        for note in page["results"]:
            seen.append(note["text"])
            ada.ok("DELETE", f"notes/{note['id']}/")
        path = page["next"]
    assert seen == [f"Shelf {number} holds maps" for number in reversed(range(7))]


def test_an_agents_instruction_is_approved_only_with_a_full_token(ada):
    text = "Always answer in bullet points"
    note = writing.add(ada.actor, text, kind="instruction", origin=Origin(Source.AGENT, "Coder")).note
    path = f"notes/{note.id}/approve/"
    for scope in ("agent", "chat", "read"):
        assert Caller(ada.person, scope=scope).refused("POST", path) == "forbidden"
    assert given(ada) == ""
    assert ada.ok("POST", path)["awaiting"] is False
    assert text in given(ada)
