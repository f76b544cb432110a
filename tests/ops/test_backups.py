"""backup, restore and rotate-key, on one installation that holds every kind of stored thing."""

import itertools
import json
import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx2
import pytest
from cryptography.fernet import Fernet

from tests.ops import stored
from tests.support.operations import add, batch, batches, contents, fails, sql, succeeds, turn
from tests.support.server import Client

pytestmark = pytest.mark.own_servers


@pytest.fixture
def full(install, model_server):
    """An installation that has not been started, and what is known of it."""
    server = install()
    return server, stored.unpack(stored.VERSIONS[-1], server.home, model_server)


def test_a_backup_made_while_serving_is_of_one_moment_and_holds_no_key(full, install, tmp_path):
    server, known = full
    server.start()
    writer, stop = server.person(), threading.Event()

    def write():
        for number in itertools.takewhile(lambda _: not stop.is_set(), range(2000)):
            writer.ok("POST", "import/", batch(number))
            if number % 10 == 9:
                writer.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})

    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(write)
        try:
            succeeds(server, "backup", file := tmp_path / "all.backup")
        finally:
            stop.set()
        writing.result()
    assert list(tmp_path.iterdir()) == [file]
    assert file.stat().st_mode & 0o077 == 0
    assert all(
        (server.home / name).read_bytes().strip() not in file.read_bytes() for name in ("master.key", "secret.key")
    )
    assert "already there" in fails(server, "backup", file)
    assert "has accounts" in fails(server, "restore", file)

    second = install()
    (cut := tmp_path / "cut.backup").write_bytes(file.read_bytes()[:-9000])
    (wrong := tmp_path / "wrong.key").write_bytes(Fernet.generate_key())
    assert "no master key" in fails(second, "restore", file)
    assert "does not open" in fails(second, "restore", file, "--key", wrong)
    assert "is damaged" in fails(second, "restore", cut, "--key", server.home / "master.key")
    assert list(second.home.iterdir()) == []
    succeeds(second, "restore", file, "--key", server.home / "master.key")
    second.start()
    stored.assert_whole(second, known)
    batches(Client(second.port, writer.token))


def test_an_installation_moves_to_postgresql_and_back(full, install, on_postgres, tmp_path):
    server, known = full
    succeeds(server, "migrate")
    tables = sql(server, "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    count = " UNION ALL ".join(f"SELECT '{table}', count(*) FROM {table}" for (table,) in tables)
    succeeds(server, "backup", there := tmp_path / "there.backup")
    rows = dict(sql(server, count)) | {"django_session": 0, "core_joblease": 0, "core_pendingrewrite": 0}

    moved = install(**on_postgres())
    succeeds(moved, "restore", there, "--key", server.home / "master.key")
    assert dict(sql(moved, count)).items() >= {
        row for row in rows.items() if "django" not in row[0] and "auth" not in row[0]
    }
    moved.start()
    stored.assert_whole(moved, known)
    succeeds(moved, "backup", back := tmp_path / "back.backup")
    ada = Client(moved.port, known["token"])
    add(ada, "My oven shows Celsius")  # new rows are numbered after the old
    assert "Celsius" in turn(ada, "How hot for bread?")["standing"]
    moved.stop()

    again = install(REMEMBRANCER_MASTER_KEY=(server.home / "master.key").read_text())
    succeeds(again, "restore", back)
    again.start()
    stored.assert_whole(again, known)


@pytest.mark.parametrize("version", stored.VERSIONS, ids=lambda version: version.name)
def test_a_backup_of_every_version_restores_whole(install, engine, model_server, version, tmp_path):
    old = install()
    known = stored.unpack(version, old.home, model_server)
    before = contents(old.home)
    file = tmp_path / "old.backup"
    assert old.run("backup", str(file)).stderr == ""  # The data has not been migrated.
    assert contents(old.home) == before
    with closing(sqlite3.connect(file)) as backup:
        assert backup.execute("SELECT count(*) FROM chats_connection").fetchone() == (1,)

    new = install(**engine)
    succeeds(new, "restore", file, "--key", old.home / "master.key")
    new.start()
    stored.assert_whole(new, known)
    assert "Every key, note and message opens" in succeeds(new, "doctor")


def wrapped_values(server):
    """Every value in the database that looks like one under a master key, whichever model it belongs to."""
    tables = sql(server, "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'django_session'")
    cells = (cell for (table,) in tables for row in sql(server, f"SELECT * FROM {table}") for cell in row)
    return [token for cell in cells if isinstance(cell, str) for token in re.findall(r"gAAAAA[\w=-]+", cell)]


def test_after_rotate_key_the_running_server_works_and_nothing_needs_the_old_key(full):
    server, known = full
    server.start()
    old, before = (server.home / "master.key").read_text(), wrapped_values(server)
    succeeds(server, "rotate-key")
    stored.assert_whole(server, known)
    bram = server.person()
    bram.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})  # the running server makes a key

    new = Fernet((server.home / "master.key").read_text())
    assert len([new.decrypt(value) for value in wrapped_values(server)]) == len(before) + 3
    assert not any(value.encode() in content for value in before for content in contents(server.home).values())
    assert [path.read_text() for path in server.home.glob("retired-*.key")] == [old]


def test_a_key_in_the_environment_is_changed_by_giving_both(full):
    server, _ = full
    succeeds(server, "migrate")
    old, new = (server.home / "master.key").read_text().strip(), Fernet.generate_key().decode()
    (server.home / "master.key").unlink()
    server.env["REMEMBRANCER_MASTER_KEY"] = old
    assert "Put a new key before it" in fails(server, "rotate-key")
    server.env["REMEMBRANCER_MASTER_KEY"] = f"{new},{old}"
    succeeds(server, "rotate-key")
    assert all(Fernet(new).decrypt(value) is not None for value in wrapped_values(server))
    assert not (server.home / "master.key").exists()


@pytest.mark.parametrize("version", stored.VERSIONS, ids=lambda version: version.name)
def test_the_data_folder_and_the_export_of_every_version_open_whole(install, model_server, version):
    server = install()
    known = stored.unpack(version, server.home, model_server)
    server.start()
    stored.assert_whole(server, known)
    assert "Every key, note and message opens" in succeeds(server, "doctor")

    bram, export = server.person(), (version / "export.json").read_bytes()
    upload = httpx2.Request("POST", "/", files={"file": ("export.json", export)})
    bram.ok("POST", "import/", upload.read(), Content_Type=upload.headers["Content-Type"])
    assert stored.portable(bram.ok("GET", "export/json/")) == stored.portable(json.loads(export))
