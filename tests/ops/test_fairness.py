"""One person's heavy requests, beside another's, on a real server under a cap on memory. `make bench` times them."""

import http.client
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import heavy_requests
from tests.support.heavy_requests import KINDS, MARKS, conversations, with_file
from tests.support.model_server import scripted
from tests.support.operations import add, new_chat, notes, sql, texts, turn
from tests.support.scaled import Scaled, wait_for
from tests.support.server import LOCAL, Client, throwaway
from training import material

pytestmark = pytest.mark.own_servers


@pytest.fixture(scope="module")
def models():
    with scripted() as server:
        yield server


@pytest.fixture(scope="module")
def server(models):
    with throwaway(Scaled, workers=0) as site:
        heavy_requests.cap_memory(site.parts["web 0"].pid)
        owner = site.person("--owner")
        owner.ok("PATCH", "org/", {"note_limit": 10_000})
        owner.ok("PATCH", "settings/", {"include_sensitive": True})
        owner.ok("POST", "org/connections/", {"name": "Scripted", "base_url": models.url, "location": "local"})
        site.heavy, site.other = owner, site.person()
        add(site.other, "My oven shows Celsius")
        yield site
        assert "MemoryError" not in site.log.read_text()


def start(client, path, body, **headers):
    """Send a request, and give its connection without waiting for the answer."""
    connection = http.client.HTTPConnection("127.0.0.1", client.port, timeout=120)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("POST", f"/api/v1/{path}", body, client.headers | named)
    return connection


def is_answered(connection):
    connection.sock.setblocking(False)
    try:
        return bool(connection.sock.recv(1, socket.MSG_PEEK))
    except BlockingIOError:
        return False
    finally:
        connection.sock.settimeout(120)


def is_served(server):
    return "Celsius" in turn(server.other, "How hot?")["standing"] and server.other.send("GET", "/healthz")[0] == 200


def is_idle(server):
    """Whether the web process has nothing to do, by the processor time that it uses."""

    def ticks():
        return sum(map(int, Path(f"/proc/{server.parts['web 0'].pid}/stat").read_text().split()[13:15]))

    before = ticks()
    time.sleep(0.5)
    return ticks() - before < 3


def test_a_run_of_accents_is_refused_or_cut_at_every_way_in(server):
    ada, chat = server.heavy, new_chat(server.heavy)
    note = add(ada, "I row on Sundays")["id"]
    doors = [("POST", "notes/"), ("PATCH", f"notes/{note}/"), ("POST", f"chats/{chat}/remember/"), ("POST", "import/")]
    assert [ada.send(method, path, {"text": MARKS})[1]["code"] for method, path in doors] == ["too_long"] * 4
    assert turn(ada, f"Remember that {MARKS}", chat)["events"][0]["code"] == "too_long"
    assert ada.ok("POST", "recall/", {"query": MARKS, "model": LOCAL})["withheld"] is None
    export = [{"uuid": "1", "name": MARKS, "chat_messages": [{"sender": "human", "text": "Hello"}]}]
    assert ada.ok("POST", "uploads/conversations/", json.dumps(export).encode())["total"] == 1
    ada.ok("DELETE", "moving-in/")


def test_others_are_served_beside_long_work_which_stops_when_its_client_leaves(server):
    request = with_file("import/", "a.txt", "\n".join(material.notes(9000, 5)))
    before = texts(server.heavy)
    waiting = [start(server.heavy, request.path, request.body, **request.headers) for _ in range(10)]
    assert is_served(server)
    assert turn(server.heavy, "Am I served too?")["withheld"] is None
    assert not any(map(is_answered, waiting))
    for connection in waiting:
        connection.close()
    wait_for(lambda: is_idle(server))
    assert texts(server.heavy) == before


def test_learning_that_its_client_has_left_stays_due_for_the_worker(server):
    chat = heavy_requests.chat_of(server.heavy, "user", material.messages(3000, 2))
    waiting = f"SELECT count(*) FROM chats_message WHERE learning = 2 AND chat_id = '{chat.replace('-', '')}'"
    connection = start(server.heavy, f"chats/{chat}/learn/", b"{}")
    wait_for(lambda: sql(server, waiting)[0][0])
    assert is_served(server)
    connection.close()
    wait_for(lambda: is_idle(server))
    assert sql(server, waiting)[0][0] > 0
    assert server.heavy.ok("GET", "status/")["pending"]


def test_markdown_that_is_too_complex_is_shown_as_it_is(server):
    answers = ["[" * 200_000, "|a" * 50_000 + "\n" + "|-" * 50_000, "- a\n" * 50_000, "**Usual**\n" * 1000]
    chat = server.heavy.ok("GET", f"chats/{heavy_requests.chat_of(server.heavy, 'assistant', answers)}/?html=true")
    *plain, usual = (message["html"] for message in chat["messages"])
    assert plain == ["<p>{}</p>".format(answer.replace("\n", "<br>")) for answer in answers[:-1]]
    assert usual.count("<strong>") == 1000


def test_one_persons_slow_uploads_keep_nobody_else_from_uploading(server):
    export = conversations(3, 100)
    slow = start(server.heavy, "uploads/conversations/", export[:10], Content_Length=str(len(export)))
    wait_for(lambda: server.heavy.send("POST", "uploads/conversations/", b"x")[0] == 409)
    assert server.other.ok("POST", "uploads/conversations/", export)["total"] == 3
    slow.send(export[10:])
    assert slow.getresponse().status == 202
    for person in (server.heavy, server.other):
        person.ok("DELETE", "moving-in/")


def test_a_note_saved_while_edited_files_are_checked_is_kept_beside_the_edits(server):
    bram = server.person()
    bram.ok("PATCH", "settings/", {"include_sensitive": True})
    bram.load(material.notes(600, 4))
    edits = heavy_requests.reworded_tree(bram)
    applying = start(bram, edits.path, edits.body)
    add(bram, "My kayak is called Juniper")
    applied = json.loads(applying.getresponse().read())
    kept = notes(bram)
    assert sum(note["text"].endswith("I think") for note in kept) == applied["changed"] + applied["added"] > 100
    assert "My kayak is called Juniper" in [note["text"] for note in kept]


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        ("A 30 MB image", 200),
        ("30 MB of empty objects", 413),
        ("A 100 MB reply", 502),
        ("A streamed line of 40 MB", 200),
    ],
)
def test_many_large_requests_and_replies_at_once_are_served_or_refused_clearly(server, models, kind, status):
    request = heavy_requests.use(KINDS[kind](server.heavy), models)
    with ThreadPoolExecutor(8) as threads:
        statuses = list(threads.map(lambda _: request.send(Client(server.port, server.heavy.token)), range(8)))
    assert statuses == [status] * 8
    assert is_served(server)
