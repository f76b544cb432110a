"""When tables are rewritten. tests/ops/test_secrecy.py looks at the files of real servers."""

import subprocess
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from accounts.models import Keyring
from chats.models import Message
from core import secure_delete
from core.exceptions import Unreadable
from core.fields import as_stored
from core.models import PendingRewrite
from core.secure_delete import postgresql, sqlite
from core.sql import query
from memory.models import Memory, NoteVersion
from tests.support.cast import PersonFactory
from tests.support.states import KAYAK, OVEN

on_sqlite = pytest.mark.own_servers


@pytest.fixture(autouse=True)
def rewritten(site, monkeypatch):
    """The names of the tables that have been rewritten."""
    tables, engine = [], sqlite if connection.vendor == "sqlite" else postgresql
    rewrite = engine.rewrite
    PendingRewrite.objects.all().delete()
    monkeypatch.setattr(secure_delete, "REST", 0)
    monkeypatch.setattr(secure_delete, "_rests_until", 0)
    monkeypatch.setattr(engine, "rewrite", lambda table: (rewrite(table), tables.append(table)))
    return tables


@pytest.fixture
def all_too_large(monkeypatch):
    for limit in ("MAX_IN_REQUEST", "MAX_BY_DAY"):
        monkeypatch.setattr(secure_delete, limit, 1)


def hours_pass(hours):
    PendingRewrite.objects.update(requested_at=timezone.now() - timedelta(hours=hours))


def is_in_the_files(content):
    # Another process reads them: closing the file here would release this one's locks on it.
    files = Path(connection.settings_dict["NAME"]).parent.glob("*.sqlite3*")
    return content in subprocess.run(["cat", *files], capture_output=True, check=True).stdout


@on_sqlite
def test_a_stray_copy_of_a_deleted_note_goes_in_the_workers_next_round(ada):
    ada.add(OVEN)
    note = ada.add(KAYAK)["id"]
    sealed = bytes(NoteVersion.objects.get(note=note).sealed_text)
    query("PRAGMA secure_delete=OFF")  # so that the deletion leaves such a copy
    secure_delete.delete(NoteVersion.objects.filter(note=note))
    query("PRAGMA secure_delete=ON")
    assert is_in_the_files(sealed)
    secure_delete.rewrite_due()
    assert not is_in_the_files(sealed)
    assert (NoteVersion.objects.count(), query("PRAGMA integrity_check")) == (1, [("ok",)])


@on_sqlite
@pytest.mark.parametrize("closing", [False, True], ids=["Delete all memory", "Close account"])
def test_at_any_size_no_copy_of_a_destroyed_key_outlasts_the_request(ada, all_too_large, closing):
    wrapped = Memory.objects.values_list(as_stored("notes_key"), flat=True).get().encode()
    query("PRAGMA secure_delete=OFF")
    query("UPDATE memory_memory SET embedding_model = %s", "x" * 500)  # the row moves, and leaves a copy behind
    PersonFactory()
    query("UPDATE memory_memory SET embedding_model = ''")
    query("PRAGMA secure_delete=ON")
    if closing:
        ada.signed_in().post("/settings/data/close/", {"confirm": "DELETE"})
    else:
        ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    assert not is_in_the_files(wrapped)


def test_at_any_size_deleting_all_memory_destroys_every_key_to_what_it_deletes(ada, work, all_too_large, rewritten):
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    ada.add(KAYAK)
    ada.turn("Where can I moor it?", chat := ada.chat(title="Boats"))
    work()
    sealed = Message.objects.get().sealed_content
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    secure_delete.rewrite_due()
    assert {"accounts_keyring", "memory_memory", "search_searchindex"} <= set(rewritten)
    assert "chats_message" not in rewritten
    keyring = Keyring.objects.get()
    for cipher in (keyring.cipher, keyring.cipher_for(keyring.app_key_number)):
        with pytest.raises(Unreadable):
            cipher.open(sealed, "message content")
    ada.turn("And in winter?", chat)
    shown = ada.ok("GET", f"chats/{chat}/")
    assert (shown["title"], [message["content"] for message in shown["messages"]]) == ("Boats", ["", "And in winter?"])


def test_a_deletion_rewrites_only_its_own_tables_and_a_large_one_waits_for_the_night(ada, rewritten, monkeypatch):
    notes = [ada.add(text)["id"] for text in (KAYAK, OVEN)]
    ada.ok("DELETE", f"notes/{notes[0]}/")
    secure_delete.rewrite_due()
    assert sorted(rewritten) == ["memory_note", "memory_noteversion"]
    monkeypatch.setattr(secure_delete, "MAX_BY_DAY", 1)
    ada.add(KAYAK)
    ada.ok("DELETE", f"notes/{notes[1]}/")
    hours_pass(12)
    secure_delete.rewrite_due()
    assert len(rewritten) == 2
    secure_delete.rewrite_due(is_night=True)
    assert (len(rewritten), PendingRewrite.objects.count()) == (4, 0)


@pytest.mark.parametrize(("hours", "is_night"), [(12, True), (24 * 8, False)], ids=["at night", "once overdue"])
def test_routine_expiry_of_an_apps_text_rewrites_nothing_by_day(app, ada, rewritten, hours, is_night):
    app.say("How hot should the oven be?")
    ada.ok("POST", f"chats/{app.chat}/learn/")
    assert not Message.objects.exclude(sealed_content=b"").exists()
    secure_delete.rewrite_due(is_night=True)  # too soon after the last time
    hours_pass(12)
    secure_delete.rewrite_due()
    assert "chats_message" not in rewritten
    hours_pass(hours)
    secure_delete.rewrite_due(is_night)
    assert "chats_message" in rewritten
