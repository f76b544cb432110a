import pytest

from memory.models import Memory, NoteVersion
from tests.support.states import KAYAK, OVEN, ROWING, given


@pytest.fixture
def harbour(ada, stranger):
    stranger.add(OVEN)
    ada.add(OVEN)
    ada.add(ROWING, project=ada.project("Other"))
    return ada.add(KAYAK, project=ada.project())["project"]


@pytest.mark.parametrize(("scope", "left"), [("account", [KAYAK, ROWING]), ("project", [ROWING, OVEN]), ("all", [])])
def test_an_erasure_takes_its_scope_from_open_chats_too_and_nothing_else(ada, stranger, harbour, scope, left):
    chat = ada.chat(project=harbour)
    given(ada, chat)
    body = {"confirm": "DELETE", "scope": scope, "project": harbour if scope == "project" else None}
    assert ada.ok("POST", "erase/", body) == {"erased": 3 - len(left)}
    assert (ada.texts(), stranger.texts()) == (left, [OVEN])
    assert NoteVersion.objects.count() == len(left) + 1
    seen = ada.ok("GET", f"chats/{chat}/memory/")["exact_text"] + given(ada, chat)
    assert all(note in left for note in (OVEN, KAYAK) if note in seen)


def test_an_erasure_that_is_unconfirmed_or_unclear_takes_nothing(ada, harbour):
    for body in ({"scope": "all"}, {"scope": "all", "confirm": "delete"}):
        assert ada.refused("POST", "erase/", body) == "not_confirmed"
    for body in ({}, {"scope": "project"}, {"scope": "all", "project": harbour}):
        assert ada.refused("POST", "erase/", {"confirm": "DELETE", **body}) == "invalid"
    assert len(ada.texts()) == 3


def test_deleting_all_destroys_the_key_and_keeps_the_settings(ada, harbour):
    settings = ada.ok("PATCH", "settings/", {"room_tokens": 500, "retention_days": 90, "include_sensitive": True})
    key = Memory.objects.get(pk=ada.person.pk).notes_key
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    assert Memory.objects.get(pk=ada.person.pk).notes_key != key
    assert ada.ok("GET", "settings/") == settings
    ada.add(ROWING)
    assert ROWING in given(ada)


def test_nothing_said_before_deleting_all_is_kept_for_search_or_learned(ada, work):
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    ada.turn("I teach maths in Leeds and have two children.", chat := ada.chat())
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    ada.ok("POST", f"chats/{chat}/learn/")
    work()
    assert ada.texts() == []
    assert "Leeds" not in ada.signed_in().get("/settings/data/export/").text
