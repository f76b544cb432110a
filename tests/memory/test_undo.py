import time

import pytest

from tests.support.states import KAYAK, OVEN, ROWING, SENSITIVE, age, given, learn


def delete(caller, note):
    return {"undo": caller.ok("DELETE", f"notes/{note['id']}/")["undo"]}


def test_undo_brings_a_deleted_note_back_whole_and_works_once(ada):
    note = ada.add(OVEN, pinned=True, project=ada.project())
    path = f"notes/{note['id']}/"
    ada.ok("PATCH", path, {"text": ROWING})
    before = ada.ok("GET", path), ada.ok("GET", f"{path}history/")
    token = delete(ada, note)
    ada.ok("POST", "undo/", token)
    assert (ada.ok("GET", path), ada.ok("GET", f"{path}history/")) == before
    assert ada.refused("POST", "undo/", token) == "undo_void"


def test_an_undone_deletion_is_back_in_open_chats(ada):
    note, chat = ada.add(KAYAK), ada.chat()
    before = given(ada, chat)
    ada.ok("POST", "undo/", delete(ada, note))
    assert given(ada, chat) == before != ""


def test_undo_takes_back_a_save_and_a_rewording(ada):
    ada.add("I live in Ghent")
    for text in ("I live in Porto", OVEN):
        ada.ok("POST", "undo/", {"undo": ada.add(text)["undo"]})
        assert ada.texts() == ["I live in Ghent"]


def test_a_command_that_was_undone_is_not_learned_afterwards(ada, work):
    [event] = ada.turn("Remember that I teach maths in Leeds.", chat := ada.chat())["events"]
    ada.ok("POST", "undo/", {"undo": event["undo"]})
    ada.ok("POST", f"chats/{chat}/learn/")
    work()
    assert ada.texts() == []


def test_undo_parts_two_notes_that_an_edit_made_one(ada):
    ada.add(OVEN)
    merged = ada.ok("PATCH", f"notes/{ada.add(ROWING)['id']}/", {"text": OVEN})
    assert ada.texts() == [OVEN]
    ada.ok("POST", "undo/", {"undo": merged["undo"]})
    assert ada.texts() == [ROWING, OVEN]


def test_undo_brings_back_the_learned_note_that_made_room(ada, owner):
    owner.ok("PATCH", "org/", {"note_limit": 1})
    learn(ada, ROWING)
    ada.ok("POST", "undo/", {"undo": ada.add(OVEN)["undo"]})
    assert ada.texts() == [ROWING]


def test_undo_ends_after_thirty_seconds(ada, monkeypatch):
    early, late = delete(ada, ada.add(OVEN)), delete(ada, ada.add(ROWING))
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 20)
    ada.ok("POST", "undo/", early)
    monkeypatch.setattr(time, "time", lambda: now + 31)
    assert ada.refused("POST", "undo/", late) == "undo_expired"


@pytest.mark.parametrize("scope", ["all", "account"])
def test_an_erasure_voids_undo(ada, scope):
    token = delete(ada, ada.add(OVEN))
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": scope})
    assert ada.refused("POST", "undo/", token) == "undo_void"


def test_deleting_the_project_voids_undo(ada):
    project = ada.project()
    token = delete(ada, ada.add(OVEN, project=project))
    ada.ok("DELETE", f"projects/{project}/", {"confirm": "DELETE"})
    assert ada.refused("POST", "undo/", token) == "undo_void"


def test_a_token_is_sealed_and_is_its_persons_alone(ada, stranger):
    token = delete(ada, ada.add(KAYAK))["undo"]
    assert stranger.refused("POST", "undo/", {"undo": token}) == "undo_void"
    for damaged in (token[:-8], token[::-1], "é", "="):
        assert ada.refused("POST", "undo/", {"undo": damaged}) == "undo_void"
    assert ada.texts() == stranger.texts() == []


def test_undo_never_overwrites_a_later_change_or_makes_a_double(ada):
    note = ada.add(OVEN)
    ada.ok("PATCH", f"notes/{note['id']}/", {"text": ROWING})
    assert ada.refused("POST", "undo/", {"undo": note["undo"]}) == "undo_void"
    token = delete(ada, note)
    ada.add(ROWING)
    ada.ok("POST", "undo/", token)
    assert ada.texts() == [ROWING]


def test_undo_passes_the_checks_as_they_are_now(ada, owner):
    ada.ok("PATCH", "settings/", {"include_sensitive": True})
    sensitive, plain = delete(ada, ada.add(SENSITIVE)), delete(ada, ada.add(OVEN))
    ada.ok("PATCH", "settings/", {"include_sensitive": False})
    assert ada.refused("POST", "undo/", sensitive) == "sensitive"
    ada.add(ROWING)
    owner.ok("PATCH", "org/", {"note_limit": 1})
    assert ada.refused("POST", "undo/", plain) == "limit_reached"


def test_undo_does_not_bring_back_a_note_that_has_expired_meanwhile(ada):
    age(ada, note := ada.add(OVEN), days=40)
    token = delete(ada, note)
    ada.ok("PATCH", "settings/", {"retention_days": 30})
    assert ada.send("POST", "undo/", token).status_code < 500
    ada.ok("PATCH", "settings/", {"retention_days": None})
    assert ada.texts() == []
