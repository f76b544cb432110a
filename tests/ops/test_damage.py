"""doctor, backup and restore name each damaged value, and a repair costs no more than that value."""

import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.ops import stored
from tests.support.model_server import scripted
from tests.support.operations import add, batch, fails, new_chat, sql, succeeds, texts
from tests.support.server import Client, Server

pytestmark = pytest.mark.own_servers
SOUND = "Every key, note and message opens"
NOTES = {"My kayak is called Juniper", "I row on Mondays", "My oven shows Celsius"}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A stopped installation with three notes, of which one has an earlier wording, and a chat."""
    server = Server(tmp_path_factory.mktemp("original"))
    server.start()
    try:
        ada = server.person()
        ids = [add(ada, text.replace("Mondays", "Sundays"))["id"] for text in sorted(NOTES)]
        ada.ok("PATCH", f"notes/{ids[0]}/", {"text": "I row on Mondays"})
        new_chat(ada, title="Boats", messages=[{"role": "user", "content": "When does the ferry leave?"}])
        ada.settle()
    finally:
        server.stop()
    sql(server, "PRAGMA wal_checkpoint(TRUNCATE)")
    return server.home, ada.token, ids


@pytest.fixture
def server(install, original):
    server = install()
    shutil.copytree(original[0], server.home)
    return server


def spoil(server, *statements):
    with closing(sqlite3.connect(server.home / stored.DATABASE, isolation_level=None)) as database:
        database.executescript(";".join(["PRAGMA ignore_check_constraints=ON", *statements]))


def flip(path, value, at=-1, bit=1):
    """Flip one bit of a value where it first occurs in the file."""
    content = bytearray(path.read_bytes())
    content[content.index(value) + at % len(value)] ^= bit
    path.write_bytes(content)


def notes_of(server, original):
    server.start()
    return texts(Client(server.port, original[1]))


def test_restore_names_a_flipped_bit_and_restores_the_rest(server, install, engine, original, tmp_path):
    succeeds(server, "backup", file := tmp_path / "all.backup")
    [(message,)] = sql(server, "SELECT sealed_content FROM chats_message")
    [(note,)] = sql(server, f"SELECT sealed_text FROM memory_noteversion WHERE note_id = '{hexed(original[2][1])}'")
    flip(file, message)
    flip(file, note)
    second = install(**engine)
    report = fails(second, "restore", file, "--key", server.home / "master.key")
    assert "Damaged: message content" in report
    assert f"Damaged: note {original[2][1]}" in report

    done = second.run("backup", str(again := tmp_path / "again.backup"))
    assert (done.returncode, again.exists()) == (0, True)
    assert f"Damaged: note {original[2][1]}" in done.stderr
    assert SOUND in succeeds(second, "doctor", "--remove-damaged")
    assert notes_of(second, original) == NOTES - {"My kayak is called Juniper"}


def hexed(uuid):
    return uuid.replace("-", "")


def test_unreadable_columns_are_named_and_repaired_and_cost_no_note(server, install, engine, original, tmp_path):
    first, second, third = map(hexed, ids := original[2])
    spoil(
        server,
        f"UPDATE memory_note SET written_at = '2027-01-94 10:00:00' WHERE id = '{first}'",
        f"UPDATE memory_note SET created_at = 'garbage', chat_id = 'no uuid' WHERE id = '{second}'",
        f"UPDATE memory_note SET id = 'garbage', kind = CAST(x'66ff6374' AS TEXT) WHERE id = '{third}'",
        f"UPDATE memory_noteversion SET note_id = 'g' || substr(note_id, 2), place = 'x' WHERE note_id = '{second}'",
        "UPDATE memory_memory SET revision = 'many', person_id = 'nobody'",
        "UPDATE chats_chat SET standing = '[1,'",
        "UPDATE accounts_installation SET worker_seen_at = '2027-13-01 00:00:00'",
        "UPDATE accounts_token SET last_used_on = 'never'",
        "UPDATE django_migrations SET applied = '2027-01-94 00:00:00' WHERE id = 1",
        "UPDATE django_migrations SET name = '0001_inhtial' WHERE app = 'memory' AND name = '0001_initial'",
    )
    done = server.run("backup", str(file := tmp_path / "all.backup"))
    assert done.returncode == 0, done.stderr
    restored = install(**engine)
    reports = [done.stderr, fails(server, "doctor")]
    reports.append(fails(restored, "restore", file, "--key", server.home / "master.key"))
    for report in reports:
        for name in (f"written_at of note {ids[0]}", f"created_at of note {ids[1]}", f"chat_id of note {ids[1]}"):
            assert name in report
        for name in ("id of note garbage", "standing of chat", "worker_seen_at of", "last_used_on of", "applied of"):
            assert name in report
        assert "migration memory.0001_initial" in report
    assert SOUND in succeeds(restored, "doctor")
    assert notes_of(restored, original) == NOTES
    assert SOUND in succeeds(server, "doctor", "--remove-damaged")
    assert notes_of(server, original) == NOTES


def test_a_flipped_bit_in_an_indexed_date_or_id_costs_nothing(server, install, original, tmp_path):
    [(date,)] = sql(server, "SELECT CAST(written_at AS BLOB) FROM memory_note LIMIT 1")
    [(person,)] = sql(server, "SELECT id FROM accounts_person")
    sql(server, "VACUUM")
    content = bytearray((database := server.home / stored.DATABASE).read_bytes())
    for table, value, at, digit in (("memory_note", date, 8, b"9"), ("accounts_person", person.encode(), 5, b"0")):
        [(page,)] = sql(server, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
        position = content.rindex(value, (page - 1) * 4096, page * 4096) + at
        content[position] = digit[0] + (content[position] == digit[0])
    database.write_bytes(content)

    assert "index" in fails(server, "doctor")
    succeeds(server, "backup", file := tmp_path / "all.backup")
    restored = install()
    assert "of note" in fails(restored, "restore", file, "--key", server.home / "master.key")
    assert notes_of(restored, original) == NOTES
    assert SOUND in succeeds(server, "doctor", "--remove-damaged")
    assert notes_of(server, original) == NOTES


def test_an_earlier_wording_a_vector_or_the_key_check_costs_no_note(server, original):
    spoil(
        server,
        "UPDATE memory_noteversion SET sealed_text = x'00' WHERE until IS NOT NULL",
        "UPDATE memory_noteversion SET sealed_vector = x'00', sealed_cues = 'text' WHERE until IS NULL",
        "UPDATE accounts_keycheck SET value = 'x' || value",
    )
    assert "The master key is right" in fails(server, "doctor")
    report = succeeds(server, "doctor", "--remove-damaged")
    assert f"Removed an earlier wording of note {original[2][0]}" in report
    assert notes_of(server, original) == NOTES


def test_a_token_whose_project_cannot_be_read_does_not_become_a_wider_one(server):
    spoil(server, "UPDATE accounts_token SET project_id = 'garbage'")
    assert "Removed token" in succeeds(server, "doctor", "--remove-damaged")
    assert sql(server, "SELECT * FROM accounts_token") == []


def test_a_damaged_date_or_json_value_in_any_table_is_found_and_repaired(install, tmp_path):
    server = install()
    with scripted() as models:
        stored.unpack(stored.VERSIONS[-1], server.home, models)
    notes = sql(server, "SELECT count(*) FROM memory_note")

    def spoil_every_table():
        columns = sql(
            server,
            """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
            WHERE c.type IN ('datetime', 'date') OR instr(t.sql, 'JSON_VALID("' || c.name || '")')""",
        )
        columns = [(table, column) for table, column in columns if sql(server, f"SELECT 1 FROM {table}")]
        first = "rowid = (SELECT min(rowid) FROM {})"
        spoil(server, *(f"UPDATE {t} SET \"{c}\" = '2027-01-94' WHERE {first.format(t)}" for t, c in columns))
        return columns

    columns = spoil_every_table()  # The data is still that of the earlier version.
    warnings = server.run("backup", str(file := tmp_path / "all.backup")).stderr
    assert warnings.count("Damaged") == len(columns) - 1 > 20  # A backup holds no session.
    restored = install()
    fails(restored, "restore", file, "--key", server.home / "master.key")
    assert SOUND in succeeds(restored, "doctor")

    server = restored
    columns = spoil_every_table()
    assert fails(server, "doctor").count("Damaged") == len(columns)
    assert SOUND in succeeds(server, "doctor", "--remove-damaged")
    assert sql(server, "SELECT count(*) FROM memory_note") == notes


def test_a_date_that_only_postgresql_can_hold_is_named_and_repaired(server, install, on_postgres, original, tmp_path):
    moved = install(**on_postgres())
    succeeds(moved, "restore", server.home / stored.DATABASE, "--key", server.home / "master.key")
    sql(moved, f"UPDATE memory_note SET created_at = 'infinity' WHERE id = '{original[2][0]}'")
    name = f"created_at of note {original[2][0]}"
    assert name in fails(moved, "doctor")
    done = moved.run("backup", str(tmp_path))
    assert (done.returncode, name in done.stderr) == (0, True)
    assert SOUND in succeeds(moved, "doctor", "--remove-damaged")
    assert notes_of(moved, original) == NOTES


def test_vectors_of_another_embedding_model_are_sound_even_when_it_is_missing(server):
    reseal = """
from memory import records
from memory.models import Memory, NoteVersion
import numpy
Memory.objects.update(embedding_model="/no/such/model")
NoteVersion.objects.update(sealed_vector=records.seal_vector(Memory.objects.get(), numpy.ones(8)))"""
    succeeds(server, "shell", "-c", reseal)
    assert SOUND in succeeds(server, "doctor", "--remove-damaged")
    spoil(server, "UPDATE memory_noteversion SET sealed_vector = x'00'")
    assert "a vector of note" in fails(server, "doctor", "--remove-damaged")
    assert sql(server, "SELECT count(*) FROM memory_noteversion") == [(4,)]


def test_rows_that_are_erased_while_doctor_runs_are_not_called_damaged(install, engine):
    server = install(**engine)
    server.start()
    ada, stop = server.person(), threading.Event()

    def write():
        while not stop.is_set():
            ada.ok("POST", "import/", batch(1))
            ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})

    check = "from ops import integrity\nprint([each for _ in range(40) for each in integrity.find()])"
    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(write)
        try:
            assert "Removed" not in succeeds(server, "doctor", "--remove-damaged")
            assert succeeds(server, "shell", "-v0", "-c", check) == "[]\n"
        finally:
            stop.set()
        writing.result()
