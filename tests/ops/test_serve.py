"""`remembrancer serve` as a newcomer runs it, in real processes."""

import os
import re
import signal
import socket
import sqlite3
import stat
import subprocess
import time
from contextlib import closing

import pytest
import requests
from cryptography.fernet import Fernet

from tests.support.cast import PASSWORD
from tests.support.server import LOCAL, Client, Server, running

pytestmark = pytest.mark.own_servers

WORDS = ["Juniper", "quayside", "Marrowfat", "plum-Tiger", "Zanzibar"]


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def processes():
    """The parent of each living process."""
    listing = subprocess.run(["ps", "-eo", "pid=,ppid=,stat="], capture_output=True, text=True, check=True).stdout
    return {int(pid): int(parent) for pid, parent, state in map(str.split, listing.splitlines()) if state[0] != "Z"}


def files_of(server):
    return {path: path.read_bytes() for path in server.home.rglob("*") if path.is_file() and "queue" not in path.parts}


def refusal(server):
    done = server.run("serve", "--port", str(server.port))
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def server():
    with running() as server:
        yield server


@pytest.fixture(scope="module")
def person(server):
    return server.person()


def test_the_printed_link_makes_the_first_owner_once(server):
    link = re.search(r"http://127.0.0.1:\d+/join/\S+", server.log.read_text())[0]
    with requests.Session() as browser:
        browser.trust_env = False
        form = {"email": "first@example.org", "password": PASSWORD}
        form["csrfmiddlewaretoken"] = browser.get(link).cookies["remembrancer_csrf"]
        assert "Save these notes" in browser.post(link, form).text
        assert browser.get(f"http://127.0.0.1:{server.port}/console/").ok
        assert browser.get(link).status_code == 404


def test_the_data_is_for_its_user_alone(server):
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [server.home, *files_of(server)]}
    assert (modes["home"], modes["master.key"], modes["secret.key"]) == (0o700, 0o600, 0o600)
    assert not any(mode & 0o077 for mode in modes.values())


def test_no_words_of_a_persons_reach_any_file_or_the_log(server, person):
    person.ok("PATCH", "settings/", {"search_past_chats": True})
    project = person.ok("POST", "projects/", {"name": "Zanzibar", "instructions": "Mind the quayside"})["id"]
    chat = person.ok("POST", "chats/", {"title": "Marrowfat", "project": project})["id"]
    for message in ("Remember that my kayak is called Juniper.", "Remember that my password is plum-Tiger-88"):
        person.ok("POST", f"chats/{chat}/turns/", {"message": message, "model": LOCAL})
    person.ok("POST", "import/", {"text": "I grow Marrowfat peas"})
    assert len(person.ok("GET", "notes/?q=Juniper")["results"]) == 1
    assert person.send("POST", "notes/", b'{"text": "Juniper')[0] == 400
    assert person.send("GET", "/Juniper/")[0] == 404
    person.settle()

    stored = b"".join([server.log.read_bytes(), *files_of(server).values()]).lower()
    assert [word for word in [*WORDS, person.token] if word.lower().encode() in stored] == []


def test_a_deleted_note_leaves_not_even_its_ciphertext(server, person):
    note = person.ok("POST", "notes/", {"text": "My oven shows Celsius"})["id"]
    with closing(sqlite3.connect(server.home / "remembrancer.sqlite3")) as database:
        query = "SELECT sealed_text FROM memory_noteversion WHERE note_id = ?"
        [sealed] = database.execute(query, [note.replace("-", "")]).fetchone()
    assert any(sealed in content for content in files_of(server).values())
    person.ok("DELETE", f"notes/{note}/")
    assert not any(sealed in content for content in files_of(server).values())


def test_a_busy_port_is_named_and_nothing_is_made(tmp_path):
    server = Server(tmp_path)
    with socket.create_server(("127.0.0.1", server.port)):
        assert f"Port {server.port} is already in use" in refusal(server)
    assert not server.home.exists()


def test_a_missing_model_says_how_to_get_it(tmp_path):
    empty = str(tmp_path / "cache")
    server = Server(tmp_path, HF_HUB_OFFLINE="1", HF_HOME=empty, HF_HUB_CACHE=empty, XDG_CACHE_HOME=empty)
    assert "connect to the network and start again" in refusal(server)


def test_only_the_right_key_starts_it_again_and_the_worker_then_catches_up(tmp_path):
    server = Server(tmp_path)
    person = server.person()
    server.start()
    try:
        person.ok("PATCH", "settings/", {"retention_days": 30})
        old, _ = (person.ok("POST", "notes/", {"text": text}) for text in ("I row on Sundays", "I grow peas"))
        family = {server.process.pid} | {pid for pid, parent in processes().items() if parent == server.process.pid}
        assert len(family) >= 3
    finally:
        os.killpg(server.process.pid, signal.SIGINT)  # as Ctrl-C does, to the group that this test started
    assert server.process.wait(30) == 0
    assert not family & processes().keys()
    assert "Traceback" not in server.log.read_text()

    key = server.home / "master.key"
    right = key.read_text()
    key.unlink()
    assert "is missing" in refusal(server)
    assert not key.exists()
    key.write_bytes(Fernet.generate_key())
    assert "is wrong" in refusal(server)
    key.write_text(right)

    with closing(sqlite3.connect(server.home / "remembrancer.sqlite3", isolation_level=None)) as database:
        database.execute("UPDATE memory_note SET written_at = '2020-01-01' WHERE id = ?", [old["id"].replace("-", "")])
        server.start()
        try:
            eventually(lambda: database.execute("SELECT count(*) FROM memory_note").fetchone() == (1,))
            notes = Client(server.port, person.token).ok("GET", "notes/")["results"]
            assert [note["text"] for note in notes] == ["I grow peas"]
            family = {pid for pid, parent in processes().items() if parent == server.process.pid}
        finally:
            server.stop(signal.SIGKILL)
    eventually(lambda: not family & processes().keys())
