"""Each command names the true cause: a read-only folder, a full disk, a lock or a damaged page."""

import errno
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.operations import fails, in_namespace, sql, succeeds
from tests.support.server import COMMAND, Server

pytestmark = pytest.mark.own_servers
DATABASE = "remembrancer.sqlite3"
LOGS = ("none", "with its index", "without its index")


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
        (folder / "filler").write_bytes(bytes(17 * 1024 * 1024))
    with (folder / "filler").open("r+b") as filler:
        filler.truncate(filler.seek(0, 2) - spare)


def site(folder, name, **settings):
    (folder / name).mkdir()
    return Server(folder / name, **settings)


def commit_a_row(server, log):
    """Leave the row in the database's file, or only in its log, with or without the log's index."""
    server.person()
    ending = "db.close()" if log == "none" else "os._exit(0)"
    script = f"import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); {ending}"
    change = "UPDATE accounts_plan SET name = 'Juniper'"
    subprocess.run([sys.executable, "-c", script, server.home / DATABASE, change], check=True)
    assert (b"Juniper" in (server.home / DATABASE).read_bytes()) == (log == "none")
    if log == "without its index":
        (server.home / f"{DATABASE}-shm").unlink()


def has_the_row(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT name FROM accounts_plan").fetchall() == [("Juniper",)]


def first_words_of_serve(server):
    """It may stop or go on, depending on whether SQLite needs room to open the database."""
    command = [COMMAND, "serve", "--port", str(server.port)]
    with subprocess.Popen(command, env=server.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            return process.stderr.readline()
        finally:
            process.kill()


def use_a_read_only_folder(folder):
    for log in LOGS:
        server, second = site(folder, log), site(folder, f"second {log}")
        commit_a_row(server, log)
        make_read_only(server.home)
        report = fails(server, "doctor")
        assert "the folder is read-only" in report
        assert "restore" not in report.lower()
        assert "damaged" not in report
        succeeds(server, "backup", file := folder / f"{log}.backup")
        assert has_the_row(file)
        succeeds(second, "restore", server.home / DATABASE, "--key", server.home / "master.key")
        assert has_the_row(second.home / DATABASE)
    assert "the folder is read-only" in fails(server, "serve", "--port", server.port)
    assert f"Cannot write to {server.home}: the folder is read-only" in fails(second, "backup", server.home)
    assert "no such folder" in fails(second, "backup", folder / "missing" / "a.backup")


def test_a_sound_database_in_a_read_only_folder_is_not_called_damaged(tmp_path):
    in_namespace("mount", use_a_read_only_folder, tmp_path)


def restart_on_a_full_disk(folder):
    for log in LOGS:
        server = site(folder, log, TMPDIR=str(folder / log / "home"))
        small_disk(server.home)
        commit_a_row(server, log)
        fill(server.home)
        for report in (first_words_of_serve(server), fails(server, "doctor")):
            assert "the disk is full" in report
            assert "I/O" not in report
            assert "restore" not in report.lower()
        succeeds(server, "backup", file := folder / f"{log}.backup")
        assert has_the_row(file)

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
