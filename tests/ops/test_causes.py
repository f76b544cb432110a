"""Each command names the true cause: a read-only folder, a full disk, a lock or a damaged page."""

import errno
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support.operations import add, fails, in_namespace, sql, succeeds
from tests.support.server import Server

pytestmark = pytest.mark.own_servers
DATABASE = "remembrancer.sqlite3"


def mount(*arguments):
    subprocess.run(["mount", *arguments], check=True)


def make_read_only(folder):
    mount("--bind", folder, folder)
    mount("-o", "remount,bind,ro", folder)


def small_disk(folder):
    folder.mkdir()
    mount("-t", "tmpfs", "-o", "size=16m", "tmpfs", folder)


def fill(folder, spare=0):
    with pytest.raises(OSError, match=str(errno.ENOSPC)):
        (folder / "filler").write_bytes(bytes(16 * 1024 * 1024))
    with (folder / "filler").open("r+b") as filler:
        filler.truncate(filler.seek(0, 2) - spare)


def site(folder, name, **settings):
    (folder / name).mkdir()
    return Server(folder / name, **settings)


def save_a_note(server, log):
    """Leave the note in the database's file, or in its log with or without the log's index."""
    server.start()
    try:
        add(server.person(), "My kayak is called Juniper")
    finally:
        server.stop(signal.SIGKILL)
    assert b"person1@example.org" in (server.home / f"{DATABASE}-wal").read_bytes()
    if log == "none":
        sql(server, "PRAGMA wal_checkpoint(TRUNCATE)")
        for suffix in ("-wal", "-shm"):
            (server.home / f"{DATABASE}{suffix}").unlink(missing_ok=True)
    if log == "without its index":
        (server.home / f"{DATABASE}-shm").unlink()


def count_notes(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT count(*) FROM memory_note").fetchone()[0]


def use_a_read_only_folder(folder):
    for log in ("none", "with its index", "without its index"):
        server, second = site(folder, log), site(folder, f"second {log}")
        save_a_note(server, log)
        make_read_only(server.home)
        report = fails(server, "doctor")
        assert "the folder is read-only" in report
        assert "restore" not in report.lower()
        assert "damaged" not in report
        succeeds(server, "backup", file := folder / f"{log}.backup")
        assert count_notes(file) == 1
        succeeds(second, "restore", server.home / DATABASE, "--key", server.home / "master.key")
        assert count_notes(second.home / DATABASE) == 1
    assert "the folder is read-only" in fails(server, "serve", "--port", server.port)
    assert f"Cannot write to {server.home}: the folder is read-only" in fails(second, "backup", server.home)
    assert "no such folder" in fails(second, "backup", folder / "missing" / "a.backup")


def test_a_sound_database_in_a_read_only_folder_is_not_called_damaged(tmp_path):
    in_namespace("mount", use_a_read_only_folder, tmp_path)


def restart_on_a_full_disk(folder):
    for log in ("none", "without its index"):
        server = site(folder, log, TMPDIR=str(folder / log / "home"))
        small_disk(server.home)
        save_a_note(server, log)
        fill(server.home)
        for command in (["serve", "--port", server.port], ["doctor"]):
            report = fails(server, *command)
            assert "the disk is full" in report
            assert "I/O" not in report
            assert "restore" not in report.lower()
        succeeds(server, "backup", file := folder / f"{log}.backup")
        assert count_notes(file) == 1

    small_disk(destination := folder / "destination")
    for spare in (0, 200_000, file.stat().st_size + 200_000):
        fill(destination, spare)
        assert f"Cannot write to {destination}: the disk is full" in fails(server, "backup", destination)
        assert [path.name for path in destination.iterdir()] == ["filler"]
    second = site(folder, "second", REMEMBRANCER_HOME=str(destination))
    report = fails(second, "restore", file, "--key", server.home / "master.key")
    assert f"Cannot write to {destination}: the disk is full" in report


def test_a_full_disk_is_named_and_a_backup_to_another_disk_works(tmp_path):
    in_namespace("mount", restart_on_a_full_disk, tmp_path)


@pytest.mark.parametrize("table", ["accounts_person", "memory_note", "sqlite_master"])
def test_a_damaged_page_is_named_and_the_destination_is_not_blamed(install, tmp_path, table):
    server = install()
    server.person()
    [(page,)] = sql(server, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'") or [(1,)]
    with (server.home / DATABASE).open("r+b") as file:
        file.seek((page - 1) * 4096 + (100 if page == 1 else 0))
        file.write(b"\xff" * 1000)
    for command in (["backup", tmp_path], ["doctor"], ["doctor", "--remove-damaged"]):
        report = fails(server, *command)
        assert f"{server.home / DATABASE} is damaged" in report
        assert "Cannot write" not in report
    assert list(tmp_path.iterdir()) == []


def test_a_locked_database_is_not_called_damaged(install):
    server = install()
    server.person()
    with closing(sqlite3.connect(server.home / DATABASE, isolation_level=None)) as other:
        other.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
        report = fails(server, "doctor")
    assert "Another program has locked" in report
    assert "restore" not in report.lower()
