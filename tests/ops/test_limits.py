"""Tries each row of docs/limits.md, at the limit and beyond, on a server under a cap on memory and processor time."""

import io
import json
import os
import re
import resource
import socket
import zipfile
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

from tests.support.model_server import scripted
from tests.support.operations import ROOT, learn_after_each_turn, new_chat, try_to_sign_in, turn
from tests.support.scaled import Scaled, wait_for
from tests.support.server import LOCAL, Client
from tests.support.tour import call_tool

pytestmark = pytest.mark.own_servers
MB = 1024 * 1024
MEMORY_CAP, SECONDS_CAP = 1536 * MB, 90
TRIED_ELSEWHERE = {
    "Waiting for a model": "tests/gateway, with shorter times",
    "Learning model": "tests/learning, with shorter times",
    "Reply of a model server": "tests/providers/test_replies.py",
    "Line of a stream": "tests/providers/test_replies.py",
    "Markdown of an answer": "test_fairness.py",
    "Long work": "test_fairness.py",
    "Bodies in memory": "test_fairness.py",
    "Replies in memory": "test_fairness.py",
    "Processor time": "benchmarks/fairness.py",
}
TRIALS = {}


def trial(row):
    return lambda function: TRIALS.setdefault(row, function)


def outcome(answer):
    status, body = answer
    return "ok" if status < 300 else body.get("code", status) if isinstance(body, dict) else status


def edge(row, limit, refusal, attempt):
    @trial(row)
    def _(ada, site):
        assert [outcome(attempt(ada, size)) for size in (limit, limit + 1)] == ["ok", refusal]


def words(length):
    return ("the ferry sails at noon. " * (length // 25 + 1))[: length - 1] + "x"


def padded(body, size):
    return json.dumps(body).encode().ljust(size)


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def import_file(ada, name, content, path="import/"):
    upload = httpx2.Request("POST", "/", files={"file": (name, content)})
    return ada.send("POST", path, upload.read(), Content_Type=upload.headers["Content-Type"])


def upload(ada, content):
    answer = ada.send("POST", "uploads/conversations/", content, Content_Type="application/octet-stream")
    ada.ok("DELETE", "moving-in/")
    return answer


def conversation(number, text="Hello", **more):
    return {"uuid": str(number), "chat_messages": [{"sender": "human", "text": text}], **more}


def sending(method, path, make):
    return lambda ada, size: ada.send(method, path, make(size))


def body_edge(row, limit, path, body, **headers):
    @trial(row)
    def _(ada, site):
        assert outcome(ada.send("POST", path, padded(body, limit), **headers)) == "ok"
        # Only declared: the server answers at once, and would cut off a client that went on sending.
        assert Client(ada.port, ada.token).send("POST", path, b"", Content_Length=str(limit + 1), **headers)[0] == 413


def nested(depth):
    return b'{"extra":' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"


HELLO = {"role": "user", "content": "Hello"}
body_edge("Request body", 8 * MB, "chats/", {})
body_edge("Body of an import or of edited files", 16 * MB, "import/", {"text": "I row on Sundays"})
body_edge("Body at the gateway", 32 * MB, "/v1/chat/completions", {"model": "scripted", "messages": [HELLO]})
body_edge(
    "Body at MCP",
    MB,
    "/mcp",
    {"jsonrpc": "2.0", "id": 1, "method": "ping"},
    Accept="application/json, text/event-stream",
)
edge("JSON nesting", 64, "too_deep", sending("POST", "chats/", nested))
edge("JSON values", 500_000, "too_large", sending("POST", "chats/", lambda n: {"extra": [0] * (n - 2)}))
edge("Note", 240, "too_long", sending("POST", "notes/", lambda n: {"text": words(n)}))
edge("Room for notes", 100_000, "invalid", sending("PATCH", "settings/", lambda n: {"room_tokens": n}))
edge("Recall", 100, "invalid", sending("POST", "recall/", lambda n: {"query": "boat", "model": LOCAL, "limit": n}))
edge("Project name", 100, "invalid", sending("POST", "projects/", lambda n: {"name": words(n)}))
edge(
    "Project instructions",
    20_000,
    "too_long",
    sending("POST", "projects/", lambda n: {"name": "A", "instructions": words(n)}),
)
edge("Chat title", 200, "invalid", sending("POST", "chats/", lambda n: {"title": words(n)}))
edge(
    "Messages in a new chat",
    5000,
    "invalid",
    sending("POST", "chats/", lambda n: {"messages": [HELLO] * n, "temporary": True}),
)
edge(
    "Past-chat query",
    2000,
    "too_long",
    sending("POST", "history/search/", lambda n: {"query": words(n), "model": LOCAL}),
)
edge("Pasted import", 200, "too_many_lines", sending("POST", "import/", lambda n: {"text": "I row on Sundays\n" * n}))
edge("Guidance for learning", 2000, "invalid", sending("PATCH", "org/", lambda n: {"learning_guidance": words(n)}))
edge("Imported file", 50_000, "too_many_lines", lambda ada, n: import_file(ada, "a.txt", b"I row on Sundays\n" * n))
edge(
    "Message",
    2_000_000,
    "invalid",
    lambda ada, n: ada.send("POST", f"chats/{new_chat(ada)}/turns/", {"message": words(n), "model": LOCAL}),
)
edge(
    "Preview of an import",
    10_000,
    "too_many_lines",
    lambda ada, n: import_file(ada, "a.txt", b"I row\n" * n, "import/preview/"),
)


@trial("Reading of a message")
def _(ada, site):
    for awkward in ("I am " * 20_000, "a" * 100_000, "我" * 50_000, "Remember that " + "-" * 100_000, "I.\n" * 20_000):
        assert turn(ada, awkward)["withheld"] is None
    ada.settle(600)  # learned from and indexed


@trial("Requests under way")
def _(ada, site):
    head = f"POST /api/v1/chats/ HTTP/1.1\r\nAuthorization: Bearer {ada.token}\r\nContent-Length: 2\r\n\r\n"
    ada.ok("GET", "status/")
    with ExitStack() as unfinished:
        for _ in range(500):
            unfinished.enter_context(socket.create_connection(("127.0.0.1", site.port))).sendall(head.encode())
        wait_for(lambda: outcome(ada.send("GET", "status/")) == "busy")
        assert ada.send("GET", "/healthz")[0] == 200
    wait_for(lambda: outcome(ada.send("GET", "status/")) == "ok")


@trial("Form fields")
def _(ada, site):
    form = {"Content_Type": "application/x-www-form-urlencoded", "Cookie": f"remembrancer_csrf={'a' * 32}"}
    sent = [
        ada.send("POST", "/accounts/logout/", f"csrfmiddlewaretoken={'a' * 32}{'&a=1' * n}".encode(), **form)[0]
        for n in (10_999, 11_000)
    ]
    assert sent == [302, 400]


@trial("Page of results")
def _(ada, site):
    for _ in range(1001):
        new_chat(ada)
    page = ada.ok("GET", "chats/?page_size=5000")
    assert (len(page["results"]), bool(page["next"])) == (1000, True)


@trial("Notes of a person")
def _(ada, site):
    bram = site.person()
    bram.load([f"Shelf {number} has a jar" for number in range(300)])
    assert outcome(bram.send("POST", "notes/", {"text": "I row on Sundays"})) == "limit_reached"
    assert [outcome(ada.send("PATCH", "org/", {"note_limit": n})) for n in (10_000, 10_001, 300)] == [
        "ok",
        "invalid",
        "ok",
    ]


@trial("Projects of a person")
def _(ada, site):
    bram = site.person()
    assert [outcome(bram.send("POST", "projects/", {"name": "A"})) for _ in range(1001)][-2:] == ["ok", "limit_reached"]


@trial("Query of an MCP tool")
def _(ada, site):
    ada.ok("PATCH", "settings/", {"outside_models": "always"})
    assert [call_tool(ada, "recall", query=words(n))["result"].get("isError", False) for n in (4000, 4001)] == [
        False,
        True,
    ]


@trial("Files in a zip")
def _(ada, site):
    export = {"conversations.json": json.dumps([conversation(1)])}
    tried = [upload(ada, zipped(export | {f"{n}.png": "" for n in range(count - 1)})) for count in (20_000, 20_001)]
    assert list(map(outcome, tried)) == ["ok", "too_many_files"]


@trial("Expansion of a zip")
def _(ada, site):
    tried = [upload(ada, zipped({"conversations.json": padded([conversation(1)], n * MB)})) for n in (31, 200)]
    assert list(map(outcome, tried)) == ["ok", "too_large"]


@trial("One conversation in an export")
def _(ada, site):
    fitting = [conversation(1, padding=words(47 * MB)), conversation(2, padding=[0] * 1_900_000)]
    beyond = [conversation(1, padding=words(49 * MB)), conversation(2, padding=[[]] * 2_100_000)]
    tried = [outcome(upload(ada, json.dumps([one]).encode())) for one in fitting + beyond]
    assert tried == ["ok", "ok", "too_large", "too_large"]


@trial("Conversations in an export")
def _(ada, site):
    assert outcome(upload(ada, json.dumps(list(map(conversation, range(100_001)))).encode())) == "too_large"


@trial("Upload of conversations")
def _(ada, site):
    assert outcome(upload(ada, json.dumps([conversation(n, padding=words(MB)) for n in range(64)]).encode())) == "ok"
    assert ada.send("POST", "uploads/conversations/", b"", Content_Length=str(1024 * MB + 1))[0] == 413


@trial("Connections")
def _(ada, site):
    with scripted() as models:
        made = [ada.send("POST", "org/connections/", {"name": f"N{n}", "base_url": models.url}) for n in range(50)]
        assert list(map(outcome, made[-2:])) == ["ok", "limit_reached"]  # there was one already
        for _, connection in made[:-1]:
            ada.ok("DELETE", f"org/connections/{connection['id']}/")


@trial("Models of a connection")
def _(ada, site):
    with scripted() as models:
        models.pages["/v1/models"] = {"data": [{"id": f"model-{n}"} for n in range(50_000)]}
        connection = ada.ok("POST", "org/connections/", {"name": "Many", "base_url": models.url})
        ada.ok("DELETE", f"org/connections/{connection['id']}/")
    assert len(connection["models"]) == 2000


@trial("Failed sign-ins")
def _(ada, site):
    answers = [try_to_sign_in(site.port, X_Forwarded_For=f"127.0.2.{n}")[1] for n in range(6)]
    assert ["Too many failed" in answer for answer in answers[-2:]] == [False, True]


@trial("Other sign-in forms")
def _(ada, site):
    assert 429 in (try_to_sign_in(site.port, "", X_Forwarded_For="127.0.3.1")[0] for _ in range(100))


@trial("API calls")
def _(ada, site):
    site.kill("web 0")
    del site.env["REMEMBRANCER_RATE_LIMIT"]
    start(site)
    caller = Client(site.port, ada.token)
    try:
        allowed = next(number for number in range(20_000) if caller.send("GET", "projects/?page_size=0")[0] == 429)
    finally:
        site.kill("web 0")
        site.env["REMEMBRANCER_RATE_LIMIT"] = "0"
    assert allowed >= 1200  # more, if a new minute began meanwhile


def start(site):
    """Give each process the caps afresh. The kernel ends one that runs over its time."""
    site.start()
    for process in site.parts.values():
        ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        used = sum(map(int, ticks)) // os.sysconf("SC_CLK_TCK")
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (used + SECONDS_CAP, resource.RLIM_INFINITY))
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    if not hasattr(resource, "prlimit"):
        pytest.skip("This system cannot cap another process.")
    site = Scaled(tmp_path_factory.mktemp("site"), REMEMBRANCER_TRUSTED_PROXIES="127.0.0.1")
    start(site)
    try:
        with scripted() as models:
            learn_after_each_turn(site)
            ada = site.person("--owner")
            ada.ok("POST", "org/connections/", {"name": "Scripted", "base_url": models.url, "location": "local"})
            ada.ok("PATCH", "settings/", {"search_past_chats": True})
            yield site, ada.token
    finally:
        site.stop()


@pytest.mark.parametrize("row", TRIALS)
def test_the_limit_holds_under_the_caps(row, capped):
    site, token = capped
    start(site)
    TRIALS[row](Client(site.port, token), site)
    assert all(process.poll() is None for process in site.parts.values())
    assert "MemoryError" not in site.log.read_text()


def test_every_row_of_the_table_is_tried():
    rows = re.findall(r"^\| (.+?) \|", (ROOT / "docs/limits.md").read_text(), re.MULTILINE)
    assert set(rows) - {"Limit"} == TRIALS.keys() | TRIED_ELSEWHERE.keys()
