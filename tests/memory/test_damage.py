"""One bad row costs that row only."""

import pytest
from django.db import connection
from playwright.sync_api import expect

from accounts.tasks import heartbeat
from chats.models import Chat, Message
from core.sql import query
from memory import index_cache
from memory.models import Note, NoteVersion
from search import index_cache as search_cache
from search.models import IndexedMessage, SearchIndex
from tests.support.cast import LOCAL
from tests.support.looks import assert_usable
from tests.support.states import KAYAK, OVEN, ROWING, given

on_sqlite = pytest.mark.own_servers  # PostgreSQL stores no such value


def spoil(row, column, value):
    key = row._meta.pk
    query(
        f"UPDATE {row._meta.db_table} SET {column} = %s WHERE {key.column} = %s",
        value,
        key.get_db_prep_value(row.pk, connection),
    )


@pytest.mark.parametrize(
    ("model", "column", "value"),
    [
        (NoteVersion, "sealed_text", bytes(40)),
        (NoteVersion, "sealed_vector", b""),
        pytest.param(Note, "created_at", "2027-01-94 10:00:00", marks=on_sqlite),
        pytest.param(Note, "written_at", "yesterday", marks=on_sqlite),
        pytest.param(Note, "chat_id", "not an id", marks=on_sqlite),
    ],
)
def test_a_damaged_note_is_left_out_and_the_person_is_told(ada, model, column, value):
    ada.add(KAYAK)
    row = model.objects.get()
    ada.add(OVEN)
    spoil(row, column, value)
    index_cache.drop(ada.person.pk)

    assert OVEN in given(ada, chat := ada.chat())
    assert ada.add(ROWING)["outcome"] == "added"
    assert (ada.texts(), ada.ok("GET", "export/txt/").splitlines()) == ([ROWING, OVEN], [OVEN, ROWING])
    assert [ada.ok("GET", path)["damaged"] for path in ("notes/", f"chats/{chat}/memory/")] == [1, 1]
    assert OVEN in ada.signed_in().get("/settings/data/export/").text
    assert "1 of your notes is damaged" in ada.signed_in().get("/settings/memory/").text
    assert ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"}) == {"erased": 3}


def test_the_person_can_delete_just_the_damaged_notes(ada, browse):
    ada.add(KAYAK)
    NoteVersion.objects.update(sealed_text=bytes(40))
    ada.add(OVEN)
    index_cache.drop(ada.person.pk)
    assert_usable(page := browse(ada, "/settings/memory/"))
    page.get_by_role("button", name="Delete damaged note").click()
    expect(page.get_by_text("Deleted 1 damaged note.")).to_be_visible()
    expect(page.get_by_text("damaged in storage")).to_have_count(0)
    assert (ada.texts(), Note.objects.count()) == ([OVEN], 1)


def test_a_damaged_earlier_wording_costs_only_that_wording(ada):
    note = ada.add(KAYAK)["id"]
    ada.ok("PATCH", f"notes/{note}/", {"text": OVEN})
    NoteVersion.objects.exclude(until=None).update(sealed_text=bytes(40))
    index_cache.drop(ada.person.pk)
    ada.ok("POST", "undo/", {"undo": ada.ok("DELETE", f"notes/{note}/")["undo"]})
    assert (ada.texts(), ada.ok("GET", "notes/")["damaged"]) == ([OVEN], 0)


@pytest.mark.parametrize(
    ("model", "column", "value"),
    [
        (Chat, "sealed_title", bytes(40)),
        (Message, "sealed_content", bytes(40)),
        (IndexedMessage, "sealed", bytes(40)),
        pytest.param(Chat, "updated_at", "2027-01-94 10:00:00", marks=on_sqlite),
        pytest.param(Message, "created_at", "2027-01-94 10:00:00", marks=on_sqlite),
    ],
)
def test_a_damaged_title_message_or_index_entry_leaves_the_other_chats_working(ada, work, model, column, value):
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    ada.chat(title="Boats", messages=[{"role": "user", "content": "The ferry to Lokrum leaves at nine."}])
    work()
    row = model.objects.get()
    sound = ada.chat(title="Trips", messages=[{"role": "user", "content": "The ferry to Mljet is slow."}])
    spoil(row, column, value)
    work()
    search_cache.drop(SearchIndex.objects.get())

    assert sound in [chat["id"] for chat in ada.ok("GET", "chats/")["results"]]
    found = ada.ok("POST", "history/search/", {"query": "ferry", "model": LOCAL})
    assert sound in [result["chat"] for result in found["results"]]
    assert "Mljet" in ada.signed_in().get("/settings/data/export/").text


@on_sqlite
def test_a_damaged_date_on_an_account_or_the_installation_stops_no_turn_and_no_job(ada, work):
    ada.add(KAYAK)
    dates = {
        "accounts_installation": "worker_seen_at",
        "accounts_token": "last_used_on",
        "accounts_person": "created_at",
    }
    for table, column in (dates | {"memory_memory": "visited_at"}).items():
        query(f"UPDATE {table} SET {column} = '2027-01-94'")
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    assert KAYAK in given(ada)
    heartbeat()
    work()
    assert IndexedMessage.objects.count() == 1
