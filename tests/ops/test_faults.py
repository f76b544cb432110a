"""A full disk, a damaged row, a wrong key and a dead parent."""

import errno
import os
import signal
import subprocess

import pytest
from cryptography.fernet import Fernet

from tests.support.operations import (
    add,
    fails,
    in_namespace,
    learn_after_each_turn,
    new_chat,
    sql,
    succeeds,
    texts,
    turn,
)
from tests.support.scaled import wait_for
from tests.support.server import LOCAL, Server

pytestmark = pytest.mark.own_servers


def fill_the_disk(folder):
    server = Server(folder)
    server.home.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", server.home], check=True)
    server.start()
    try:
        ada = server.person()
        learn_after_each_turn(server)
        add(ada, "My kayak is called Juniper")
        chat = new_chat(ada)
        with pytest.raises(OSError, match=str(errno.ENOSPC)):
            (server.home / "filler").write_bytes(bytes(16 * 1024 * 1024))
        kept = texts(ada)
        for number in range(2000):  # the write-ahead log may have room to spare
            lines = [f"Crate {number} holds jar {jar}" for jar in range(3)]
            status, answer = ada.send("POST", "import/", {"text": "\n".join(lines)})
            if status != 200:
                break
            kept |= set(lines)
        assert (status, answer["code"]) == (503, "unavailable")
        assert texts(ada) == kept
        assert turn(ada, "Any plans? " * 100_000, chat)["withheld"] == "unavailable"
        assert "Free some space" in fails(server, "doctor")
        assert "the disk is full" in fails(server, "backup", server.home)
        key = (server.home / "master.key").read_text()
        assert "the disk is full" in fails(server, "rotate-key")
        assert (server.home / "master.key").read_text() == key

        (server.home / "filler").unlink()
        assert texts(ada) == kept
        assert "Juniper" in turn(ada, "I work as a beekeeper.", chat)["standing"]
        wait_for(lambda: any("beekeeper" in text for text in texts(ada)), pause=0.3)
        assert sql(server, "PRAGMA integrity_check") == [("ok",)]
    finally:
        server.stop()
    print("whole")


def test_a_full_disk_gives_a_clear_error_and_harms_nothing(tmp_path):
    assert in_namespace("mount", fill_the_disk, tmp_path) == "whole\n"


def test_one_damaged_note_harms_nothing_else_and_doctor_removes_just_it(install):
    server = install()
    server.start()
    ada, bram = server.person(), server.person()
    damaged = add(ada, "My kayak is called Juniper")["id"]
    add(ada, "I row on Sundays")
    add(bram, "My oven shows Celsius")
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    chat = new_chat(ada, title="Boats", messages=[{"role": "user", "content": "When does the ferry leave?"}])
    ada.settle()
    server.stop()
    sql(server, f"UPDATE memory_noteversion SET sealed_text = x'00' WHERE note_id = '{damaged.replace('-', '')}'")
    sql(server, "UPDATE chats_chat SET sealed_title = x'00'")
    sql(server, "UPDATE search_indexedmessage SET sealed = x'00'")
    server.start()

    assert "Celsius" in turn(bram, "How hot for bread?")["standing"]
    report = fails(server, "doctor")
    assert f"note {damaged} of person1@example.org" in report
    assert f"chat title {chat}" in report
    assert "Sundays" not in report

    assert "Every key, note and message opens" in succeeds(server, "doctor", "--remove-damaged")
    assert texts(ada) == {"I row on Sundays"}
    assert ada.ok("GET", f"chats/{chat}/")["title"] == "(damaged)"
    ada.settle()
    assert ada.ok("POST", "history/search/", {"query": "ferry", "model": LOCAL})["results"][0]["chat"] == chat


def test_under_a_wrong_key_no_command_changes_anything(install):
    server = install()
    assert "no installation" in fails(server, "doctor")
    assert not server.home.exists()
    server.person()
    before = (server.home / "remembrancer.sqlite3").read_bytes()
    (server.home / "master.key").write_bytes(wrong := Fernet.generate_key())
    for command in (["doctor"], ["doctor", "--remove-damaged"], ["rotate-key"], ["serve", "--port", server.port]):
        assert "master.key is wrong" in fails(server, *command)
    assert (server.home / "remembrancer.sqlite3").read_bytes() == before
    assert (server.home / "master.key").read_bytes() == wrong


def children_of(server):
    found = subprocess.run(["ps", "-Aww", "-o", "ppid=,pid=,stat=,args="], capture_output=True, text=True).stdout
    rows = [line.split() for line in found.splitlines()]
    return {row[-1]: int(row[1]) for row in rows if int(row[0]) == server.process.pid and row[2][0] != "Z"}


def is_running(pid):
    state = subprocess.run(["ps", "-p", str(pid), "-o", "stat="], capture_output=True, text=True).stdout.strip()
    return bool(state) and state[0] != "Z"


def test_serve_restarts_a_dead_worker_and_its_children_end_with_it(install):
    server = install()
    server.start()
    worker = children_of(server)["worker"]
    os.kill(worker, signal.SIGKILL)
    wait_for(lambda: children_of(server).get("worker", worker) != worker, pause=0.3)
    children = children_of(server)
    assert set(children) == {"worker", "scheduler"}
    server.stop(signal.SIGKILL)
    wait_for(lambda: not any(map(is_running, children.values())), pause=0.3)
