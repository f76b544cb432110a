"""Copies of a row that SQLite's own overwriting misses. With that switched off, every deleted row leaves one."""

import subprocess
from pathlib import Path

import pytest
from django.db import connection

from core import secure_delete
from memory.models import NoteVersion

pytestmark = pytest.mark.own_servers  # about SQLite alone


@pytest.fixture
def is_left(ada, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("This is about SQLite's file.")
    monkeypatch.setattr(secure_delete, "_rests_until", 0)
    ada.add("My kayak is called Juniper")
    sealed = bytes(NoteVersion.objects.get().sealed_text)
    connection.cursor().execute("PRAGMA secure_delete=OFF")

    def is_left():
        # Another process reads the file: closing it here would release this one's locks on it.
        files = Path(connection.settings_dict["NAME"]).parent.glob("*.sqlite3*")
        return sealed in subprocess.run(["cat", *files], capture_output=True, check=True).stdout

    yield is_left
    connection.cursor().execute("PRAGMA secure_delete=ON")


def test_a_stray_copy_of_a_deleted_note_goes_in_the_workers_next_round(ada, is_left):
    ada.ok("DELETE", f"notes/{ada.ok('GET', 'notes/')['results'][0]['id']}/")
    assert is_left()
    secure_delete.rewrite_due()
    assert not is_left()


def test_a_stray_copy_of_an_erased_note_is_gone_before_the_answer(ada, is_left):
    assert is_left()
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "account"})
    assert not is_left()
