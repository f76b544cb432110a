"""Uses every feature of a running server through its doors, with one word in all that a person writes."""

import base64
import hmac
import json
import re
import time
from dataclasses import dataclass

import httpx2

from tests.support.model_server import Reply
from tests.support.operations import add, new_chat, notes, succeeds, turn
from tests.support.server import LOCAL, Client

EMAIL, PASSWORD = "ada@example.org", "a long enough passphrase"


class Visitor:
    """A browser without scripts."""

    def __init__(self, port):
        self.http = httpx2.Client(
            base_url=f"http://127.0.0.1:{port}", trust_env=False, follow_redirects=True, timeout=120
        )

    def get(self, path, **query):
        page = self.http.get(path, params=query or None)
        assert page.status_code == 200, path
        return page

    def post(self, path, **fields):
        if "remembrancer_csrf" not in self.http.cookies:
            self.get("/accounts/login/")
        page = self.http.post(str(path), data=fields, headers={"X-CSRFToken": self.http.cookies["remembrancer_csrf"]})
        assert page.status_code == 200, (path, page.text)
        return page

    def sign_in(self, totp_secret):
        """With the next code, since a code works only once."""
        asked = self.post("/accounts/login/", login=EMAIL, password=PASSWORD)
        assert "2fa" in asked.url.path
        assert "2fa" not in self.post(asked.url, code=totp(totp_secret, ahead=1)).url.path


def totp(secret, ahead=0):
    digest = hmac.digest(base64.b32decode(secret), (int(time.time()) // 30 + ahead).to_bytes(8), "sha1")
    return f"{(int.from_bytes(digest[digest[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"


@dataclass
class Toured:
    api: Client
    visitor: Visitor
    totp_secret: str
    secrets: list[str]  # tokens, keys and cookies, of which none may be stored in the clear either


def take(server, models, word):
    printed = succeeds(server, "adduser", EMAIL, "--owner", "--token").splitlines()
    api, visitor = Client(server.port, printed[-1]), Visitor(server.port)
    visitor.post(visitor.get(printed[1]).url, password1=PASSWORD, password2=PASSWORD)
    visitor.post("/accounts/reauthenticate/", password=PASSWORD)
    secret = re.search(r"\b[A-Z2-7]{32}\b", visitor.get("/accounts/2fa/totp/activate/").text)[0]
    visitor.post("/accounts/2fa/totp/activate/", code=totp(secret))
    toured = Toured(api, visitor, secret, [api.token, secret, PASSWORD, visitor.http.cookies["remembrancer_session"]])
    models.usual = Reply(f"Here is what I know of {word}.")
    for step in (_as_owner, _notes, _files, _chats, _gateway, _agent, _moving_in, _pages, _mistakes):
        step(toured, models, word)
    api.settle(180)
    assert api.ok("POST", "history/search/", {"query": f"the ferry to {word}", "model": LOCAL})["results"]
    return toured


def _as_owner(toured, models, word):
    connection = {"name": "Scripted", "base_url": models.url, "api_key": f"key-of-{word}", "location": "local"}
    toured.api.ok("POST", "org/connections/", connection)
    toured.api.ok("PATCH", "settings/", {"search_past_chats": True, "time_zone": "Europe/Lisbon"})
    owner = toured.visitor
    owner.post("/console/learning/", learn_when="turn", learning_focus="general")
    owner.post("/console/plans/new/", name="Small", note_limit=20, offers_30_days="on")
    owner.post("/console/people/", email="bram@example.org", plan=1)
    page = owner.post("/console/apps/", name="Open WebUI", kind="open-webui", signing_secret=word * 8)
    toured.secrets.append(re.search(r"rmbapp_[\w-]{40,}", page.text)[0])
    owner.post("/settings/apps/1/", allowed="on")


def _notes(toured, models, word):
    api = toured.api
    project = api.ok("POST", "projects/", {"name": f"Project {word}", "instructions": f"Sign off as {word}."})["id"]
    note = add(api, f"My kayak is called {word}", pinned=True)["id"]
    api.ok("PATCH", f"notes/{note}/", {"text": f"My green kayak is called {word}"})
    add(api, f"The client is {word} Shipping", project=project)
    add(api, f"我住在{word}")
    undo = api.ok("DELETE", f"notes/{add(api, f'I read {word} on trains')['id']}/")["undo"]
    api.ok("POST", "undo/", {"undo": undo})
    api.ok("POST", "import/", {"text": f"I buy tea from {word}\nAlways answer as {word} would"})
    assert notes(api, f"&q={word}")
    assert api.ok("POST", "recall/", {"query": f"kayak {word}", "model": LOCAL})["results"]
    for kind in ("txt", "md", "json"):
        assert word in str(api.ok("GET", f"export/{kind}/"))


def _files(toured, models, word):
    file = next(file for file in toured.api.ok("GET", "files/")["results"] if "- My green kayak" in file["text"])
    edited = file["text"].replace("My green kayak", "My red kayak")
    toured.api.ok("POST", "files/preview/", {"text": edited})
    assert toured.api.ok("POST", "files/apply/", {"text": edited})["changed"]
    toured.visitor.get("/api/v1/files/zip/")


def _chats(toured, models, word):
    api = toured.api
    chat = new_chat(api, title=f"The ferry to {word}")
    assert turn(api, f"Remember that my bicycle is a {word}.", chat)["events"][0]["type"] == "saved"
    assert turn(api, f"Forget my {word} bicycle", chat)["events"][0]["type"] == "forget"
    turn(api, f"I work as a beekeeper in {word}.", chat)
    assert word in api.ok(
        "POST", f"chats/{chat}/answers/", {"message": f"When is the ferry to {word}?", "model": "scripted"}
    )
    turn(api, f"A private word about {word}", new_chat(api, temporary=True))
    api.ok("PATCH", f"chats/{new_chat(api, title=f'Old {word}')}/", {"archived": True})
    # A note that is deleted while an earlier message could still teach it leaves a fingerprint.
    new_chat(api, messages=[{"role": "user", "content": f"I keep hens in {word}."}])
    api.ok("DELETE", f"notes/{add(api, f'I keep hens in {word}')['id']}/")


def _gateway(toured, models, word):
    page = toured.visitor.post("/settings/tokens/", name=f"App {word}", scope="chat")
    toured.secrets.append(token := re.search(r"rmb_[\w-]{40,}", page.text)[0])
    for stream in (False, True):
        body = {"model": "scripted", "stream": stream, "messages": [{"role": "user", "content": f"Who is {word}?"}]}
        assert word in str(Client(toured.api.port, token).ok("POST", "/v1/chat/completions", body, X_Chat_Id=word))


def call_tool(person, name, **arguments):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
    return person.ok("POST", "/mcp", call, Accept="application/json, text/event-stream")


def _agent(toured, models, word):
    toured.api.ok("PATCH", "settings/", {"outside_models": "always"})
    call_tool(toured.api, "remember", text=f"The build server is named {word}")
    assert word in str(call_tool(toured.api, "recall", query=f"build server {word}"))
    call_tool(toured.api, "search_past_chats", query=word)
    call_tool(toured.api, "read_memory_file", path="MEMORY.md")


def _moving_in(toured, models, word):
    said = [{"sender": "human", "text": f"I live in {word}. I play the cello.", "created_at": "2025-03-01T10:00:00Z"}]
    export = [{"uuid": "one", "name": f"Moving to {word}", "chat_messages": said}]
    toured.api.ok(
        "POST", "uploads/conversations/", json.dumps(export).encode(), Content_Type="application/octet-stream"
    )


def _pages(toured, models, word):
    visitor = toured.visitor
    visitor.post("/settings/memory/notes/", text=f"My choir meets at {word} Hall")
    assert word in visitor.get("/settings/memory/", q=word).text
    visitor.post("/chats/search/", query=word)
    assert word in visitor.get("/settings/data/export/").text
    for path in ("/chats/", "/projects/", "/settings/memory/files/", "/console/", "/admin/", "/api/v1/docs/"):
        for used in re.findall(r'(?:href|src)="(/static/[^"]+)"', visitor.get(path).text):
            visitor.get(used)


def _mistakes(toured, models, word):
    api = toured.api
    refused = [
        api.send("POST", "notes/", {"text": f"My router password is {word}-Tiger-88"}),
        api.send("POST", "notes/", {"text": f"I have diabetes and see Dr {word}"}),
        api.send("POST", "notes/", f'{{"text": {word}'.encode()),
        api.send("GET", f"/{word}/?q={word}"),
        api.send("GET", "/healthz", Host=f"{word}.example.org"),
        api.send("POST", "/mcp", {"jsonrpc": word, "id": 1, "method": word}, Accept="application/json"),
    ]
    assert all(400 <= status < 500 for status, _ in refused), refused
    call_tool(api, word, query=[word])
    call_tool(api, "recall", query=[word])
    models.replies.append(Reply(f"I cannot read {word}", status=500))
    api.send("POST", "/v1/chat/completions", {"model": "scripted", "messages": [{"role": "user", "content": word}]})


def everything(api):
    """All that the API shows of a person, to tell whether an installation is still whole."""
    chats = [chat["id"] for listed in ("", "?archived=true") for chat in api.ok("GET", f"chats/{listed}")["results"]]
    paths = ["settings/", "org/", "projects/", "notes/", "moving-in/", "moving-in/offers/"]
    paths += [f"notes/{note['id']}/history/" for note in notes(api)]
    paths += [f"chats/{chat}/{part}" for chat in chats for part in ("", "memory/")]
    connections = api.ok("GET", "org/connections/")["results"]
    found = api.ok("POST", "history/search/", {"query": "ferry", "model": LOCAL})["results"]
    return {path: api.ok("GET", path) for path in paths} | {
        "connections": [[connection[name] for name in ("name", "location", "has_key")] for connection in connections],
        "first found": found[0]["chat"],
    }
