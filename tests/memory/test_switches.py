import pytest
from django.db import OperationalError

from memory.change import NoteChange
from memory.models import Note
from tests.support.cast import LOCAL, OUTSIDE, Caller, PersonFactory
from tests.support.states import KAYAK, OVEN, ROWING, damage_notes_key, given


def recall(caller, model=LOCAL):
    return caller.ok("POST", "recall/", {"query": "oven", "model": model})


def test_a_new_account_has_the_careful_settings(ada):
    expected = {"use_memory": True, "include_sensitive": False, "retention_days": None, "outside_models": "ask"}
    expected |= {"room_tokens": 1000, "search_past_chats": False, "time_zone": "UTC"}
    assert ada.ok("GET", "settings/").items() >= expected.items()


def test_the_first_reason_that_holds_is_given_and_each_reaches_an_open_chat(ada, owner):
    ada.add(OVEN)
    chat, small = ada.chat(), OUTSIDE | {"context_window": 2048}
    assert OVEN in given(ada, chat)
    assert ada.turn("Hi", chat, small)["withheld"] == "outside_ask"
    steps = [
        (ada, f"chats/{chat}/memory/", {"send_outside": True}, "small_window"),
        (ada, "settings/", {"outside_models": "never"}, "outside_never"),
        (owner, "org/", {"allow_outside_models": False}, "outside_blocked"),
        (ada, f"chats/{chat}/memory/", {"enabled": False}, "chat_off"),
        (ada, "settings/", {"use_memory": False}, "person_off"),
        (owner, "org/", {"memory_enabled": False}, "owner_off"),
    ]
    for who, path, change, reason in steps:
        who.ok("PATCH", path, change)
        turn = ada.turn("How hot is my oven?", chat, small)
        assert (turn["withheld"], turn["standing"], turn["recalled"], turn["sent"]) == (reason, "", "", [])
        assert [note["reason"] for note in ada.ok("GET", f"chats/{chat}/memory/")["not_sent"]] == [reason]


@pytest.mark.parametrize("by", ["person", "owner"])
def test_with_memory_off_notes_can_be_managed_but_not_added_or_recalled(ada, owner, by):
    path, project = f"notes/{ada.add(OVEN)['id']}/", ada.project()
    ada.ok("PATCH", "settings/", {"use_memory": by != "person"})
    owner.ok("PATCH", "org/", {"memory_enabled": by != "owner"})
    assert recall(ada) == {"results": [], "withheld": f"{by}_off"}
    assert ada.refused("POST", "notes/", {"text": KAYAK}) == "memory_off"
    assert ada.turn("Remember that I grow tomatoes.")["events"][0]["code"] == "memory_off"
    assert ada.refused("PATCH", "settings/", {"include_sensitive": True}) == "memory_off"

    ada.ok("PATCH", path, {"text": ROWING, "project": project})
    ada.ok("POST", f"{path}restore/", {"version": ada.ok("GET", f"{path}history/")["results"][-1]["version"]})
    ada.ok("POST", "undo/", {"undo": ada.ok("DELETE", path)["undo"]})
    assert OVEN in ada.ok("GET", "export/md/")
    assert ada.send("POST", "import/", {"text": KAYAK}).status_code == (200 if by == "person" else 400)


def test_a_refused_change_of_settings_changes_none_of_them(ada):
    before = ada.ok("GET", "settings/")
    assert ada.refused("PATCH", "settings/", {"room_tokens": 5, "time_zone": "Mars/Olympus"}) == "invalid"
    assert ada.ok("GET", "settings/") == before


@pytest.mark.parametrize("reason", ["chat_off", "temporary"])
def test_a_chat_without_memory_neither_reads_nor_writes(ada, reason):
    ada.add(OVEN)
    chat = ada.chat(temporary=reason == "temporary")
    if reason == "chat_off":
        ada.ok("PATCH", f"chats/{chat}/memory/", {"enabled": False})
    turn = ada.turn("Remember that I row on Sundays.", chat)
    assert (turn["withheld"], turn["standing"], turn["events"][0]["code"]) == (reason, "", "memory_off")
    assert ada.turn("Forget my oven", chat)["events"] == []
    assert ada.refused("POST", f"chats/{chat}/remember/", {"text": ROWING}) == "memory_off"
    assert ada.texts() == [OVEN]


def test_a_temporary_chat_is_never_listed_and_cannot_be_given_memory(ada):
    chat = ada.chat(temporary=True)
    assert ada.refused("PATCH", f"chats/{chat}/memory/", {"enabled": True}) == "memory_off"
    assert ada.ok("GET", "chats/")["results"] == []


def test_an_outside_model_gets_notes_only_where_the_person_has_said_so(ada):
    ada.add(OVEN)
    allowed, other = ada.chat(), ada.chat()
    ada.ok("PATCH", f"chats/{allowed}/memory/", {"send_outside": True})
    assert OVEN in given(ada, allowed, model=OUTSIDE)
    assert given(ada, other, model=OUTSIDE) == given(ada, other, model={"name": "of unknown location"}) == ""
    assert recall(ada, OUTSIDE) == {"results": [], "withheld": "outside_ask"}
    ada.ok("PATCH", "settings/", {"outside_models": "always"})
    assert OVEN in given(ada, other, model=OUTSIDE)


def test_the_rule_on_outside_models_stops_sending_and_not_saving(ada):
    turn = ada.turn("Remember that I row on Sundays.", model=OUTSIDE)
    assert (turn["withheld"], turn["events"][0]["type"]) == ("outside_ask", "saved")


def test_under_the_owners_block_only_a_model_connected_as_local_is_local(ada, owner, connect):
    ada.add(OVEN)
    ada.ok("PATCH", "settings/", {"outside_models": "always"})
    owner.ok("PATCH", "org/", {"allow_outside_models": False})
    connect("local")
    assert recall(ada, LOCAL)["withheld"] == "outside_blocked"
    assert OVEN in given(ada, model={"name": "scripted", "location": "outside"})


def test_a_caller_cannot_call_an_outside_connection_local(ada, connect):
    connect("outside")
    assert recall(ada, LOCAL | {"name": "scripted"})["withheld"] == "outside_ask"


def test_the_owner_can_make_memory_opt_in_for_new_accounts(ada, owner):
    owner.ok("PATCH", "org/", {"new_accounts_use_memory": False})
    assert Caller(PersonFactory()).ok("GET", "settings/")["use_memory"] is False
    assert ada.ok("GET", "settings/")["use_memory"] is True


def test_when_the_settings_cannot_be_read_memory_is_off_until_it_is_started_afresh(ada):
    ada.add(OVEN)
    chat = ada.chat()
    damage_notes_key()
    turn = ada.turn("Remember that I row on Sundays.", chat)
    assert (turn["withheld"], turn["standing"], turn["events"][0]["type"]) == ("unavailable", "", "refused")
    assert recall(ada) == {"results": [], "withheld": "unavailable"}
    assert (ada.send("GET", "notes/").status_code, Note.objects.count()) == (503, 1)
    assert "Memory could not be loaded" in ada.signed_in().get("/settings/memory/").text
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    assert ada.turn("Hello", chat)["withheld"] is None


def test_when_the_store_fails_the_chat_is_told_that_its_note_was_not_saved(ada, monkeypatch):
    def fail(*args, **kwargs):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(NoteChange, "insert", fail)
    [event] = ada.turn("Remember that I am left-handed.")["events"]
    assert (event["type"], event["code"]) == ("refused", "unavailable")
    assert ada.texts() == []
