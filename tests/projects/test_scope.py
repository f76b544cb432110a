import pytest

from chats.models import Chat
from tests.support.cast import LOCAL, Caller
from tests.support.states import KAYAK, OVEN, ROWING, given, learn


@pytest.fixture
def harbour(ada):
    """A project with one note, beside one in the account and one in another project."""
    ada.add(OVEN)
    ada.add(ROWING, project=ada.project("Other"))
    project = ada.project(instructions="Write like a sailor.")
    ada.add(KAYAK, project=project)
    return project


def read_by(caller, chat):
    text = given(caller, chat)
    return [note for note in (OVEN, ROWING, KAYAK) if note in text]


def test_a_chat_reads_the_account_and_its_own_project_only(ada, harbour):
    assert read_by(ada, ada.chat()) == [OVEN]
    assert read_by(ada, ada.chat(project=harbour)) == [OVEN, KAYAK]
    recalled = ada.ok("POST", "recall/", {"query": "boats", "model": LOCAL, "project": harbour})["results"]
    assert [note["text"] for note in recalled] == [KAYAK, OVEN]


def test_project_only_holds_at_once_and_deletes_nothing(ada, harbour):
    chat = ada.chat(project=harbour)
    given(ada, chat)
    ada.ok("PATCH", f"projects/{harbour}/", {"memory_scope": "project"})
    assert read_by(ada, chat) == [KAYAK]
    assert len(ada.texts()) == 3


def test_what_is_saved_in_a_project_stays_there_until_it_is_moved(ada, harbour):
    note = ada.turn("Remember that the quay floods in spring.", ada.chat(project=harbour))["events"][0]["note"]
    assert note["project"] == harbour
    assert "quay" not in given(ada)
    ada.ok("PATCH", f"notes/{note['id']}/", {"project": None})
    assert "quay" in given(ada)


def test_a_move_out_of_scope_reaches_an_open_chat(ada, harbour):
    chat = ada.chat()
    [note] = ada.turn("Hello", chat)["sent"]
    ada.ok("PATCH", f"notes/{note}/", {"project": harbour})
    assert read_by(ada, chat) == []


def test_instructions_go_to_any_model_even_without_memory(ada, harbour):
    ada.ok("PATCH", "settings/", {"use_memory": False})
    turn = ada.turn("Hello", ada.chat(project=harbour), {"name": "outside"})
    assert (turn["instructions"], turn["standing"]) == ("Write like a sailor.", "")


def test_deleting_a_project_takes_its_notes_chats_and_tokens(ada, harbour):
    ada.chat(project=harbour)
    tied, path = Caller(ada.person, project_id=harbour), f"projects/{harbour}/"
    assert ada.ok("GET", path).items() >= {"notes": 1, "chats": 1}.items()
    assert ada.refused("DELETE", path, {"confirm": "delete"}) == "not_confirmed"
    assert ada.ok("DELETE", path, {"confirm": "DELETE"}) == {"notes": 1, "chats": 1}
    assert (ada.texts(), Chat.objects.count()) == ([ROWING, OVEN], 0)
    assert tied.refused("GET", "notes/") == "not_authenticated"


def test_a_tied_token_works_inside_its_project(ada, harbour):
    tied = Caller(ada.person, project_id=harbour)
    assert tied.texts() == [KAYAK]
    assert tied.ok("GET", "export/txt/") == f"{KAYAK}\n"
    assert read_by(tied, tied.chat()) == [OVEN, KAYAK]
    assert tied.add("The quay floods in spring")["project"] == harbour
    assert tied.ok("POST", "erase/", {"confirm": "DELETE", "scope": "project"}) == {"erased": 2}


def test_a_tied_token_cannot_reach_out_of_its_project(ada, harbour):
    tied, outside_chat = Caller(ada.person, project_id=harbour), ada.chat()
    inside, other, account = ada.ok("GET", "notes/")["results"]
    account_undo = ada.ok("PATCH", f"notes/{account['id']}/", {"pinned": True})["undo"]
    attempts = [
        ("DELETE", f"notes/{account['id']}/", None, "not_found"),
        ("POST", "notes/", {"text": ROWING, "project": other["project"]}, "not_found"),
        ("GET", f"chats/{outside_chat}/", None, "not_found"),
        ("PATCH", f"notes/{inside['id']}/", {"project": None}, "forbidden"),
        ("PATCH", f"projects/{harbour}/", {"memory_scope": "project"}, "forbidden"),
        ("PATCH", "settings/", {"outside_models": "always"}, "forbidden"),
        ("POST", "projects/", {"name": "New"}, "forbidden"),
        ("POST", "erase/", {"confirm": "DELETE", "scope": "all"}, "forbidden"),
        ("POST", "undo/", {"undo": account_undo}, "forbidden"),
    ]
    for method, path, body, code in attempts:
        assert tied.refused(method, path, body) == code, path
    assert tied.turn("Forget my oven")["events"] == []


def test_a_tied_token_makes_room_only_in_its_own_project(ada, owner, harbour):
    learn(ada, "I grow tomatoes")
    owner.ok("PATCH", "org/", {"note_limit": 4})
    tied = Caller(ada.person, project_id=harbour)
    assert tied.refused("POST", "notes/", {"text": "The quay floods in spring"}) == "limit_reached"


def test_two_people_each_get_their_own_notes_on_every_path(ada, stranger):
    ada.add("Rex is my terrier")
    stranger.add("Rex is my parrot")
    found = [
        ada.ok("GET", "notes/?q=Rex"),
        ada.ok("POST", "recall/", {"query": "Rex", "model": LOCAL}),
        ada.turn("Forget Rex"),
    ]
    for answer in map(str, found):
        assert "terrier" in answer
        assert "parrot" not in answer
