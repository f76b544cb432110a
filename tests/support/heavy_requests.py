"""The heaviest request of each kind that the limits allow, or that must be refused cheaply."""

import json
import resource
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import httpx2

from tests.support.model_server import ModelServer, Reply
from tests.support.server import LOCAL, Client
from training import material

MB = 1024 * 1024
MEMORY_CAP = 1536 * MB
MARKS = "a" + "\u0301\u0316" * 200_000


@dataclass
class HeavyRequest:
    method: str
    path: str
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)
    reply: Reply = field(default_factory=Reply)  # from the model server
    fresh: Callable[[Client], str] | None = None  # gives the path of each request, where one cannot be repeated

    def __post_init__(self) -> None:
        if not isinstance(self.body, bytes | None):
            self.body = json.dumps(self.body, ensure_ascii=False).encode()

    def send(self, client: Client) -> int:
        response = client.open(self.method, self.fresh(client) if self.fresh else self.path, self.body, **self.headers)
        while response.read(MB):
            pass
        return response.status


def cap_memory(pid: int) -> None:
    resource.prlimit(pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def prose(length: int) -> str:
    text = " ".join(material.messages(500, seed=9))
    return (text * (length // len(text) + 1))[:length]


def with_file(path: str, name: str, content: str) -> HeavyRequest:
    upload = httpx2.Request("POST", "/", files={"file": (name, content.encode())})
    return HeavyRequest("POST", path, upload.read(), {"Content_Type": upload.headers["Content-Type"]})


def completion(content: Any, reply: Reply | None = None, **fields: Any) -> HeavyRequest:
    body = {"model": "scripted", "messages": [{"role": "user", "content": content}], **fields}
    return HeavyRequest("POST", "/v1/chat/completions", body, reply=reply or Reply())


def chat_of(client: Client, role: str, texts: list[str]) -> str:
    return client.ok("POST", "chats/", {"messages": [{"role": role, "content": text} for text in texts]})["id"]


def reworded_tree(client: Client) -> HeavyRequest:
    file = max(client.ok("GET", "files/")["results"], key=lambda file: len(file["text"]))
    lines = [f"{line}, I think" if line.startswith("- ") else line for line in file["text"].splitlines()]
    return HeavyRequest("POST", "files/apply/", {"text": "\n".join(lines)})


def conversations(count: int, length: int) -> bytes:
    said = [{"sender": "human", "text": prose(length)}]
    return json.dumps(
        [{"uuid": str(number), "name": "Boats", "chat_messages": said} for number in range(count)]
    ).encode()


def stop_import(client: Client) -> str:
    client.ok("DELETE", "moving-in/")
    return "uploads/conversations/"


def use(request: HeavyRequest, models: ModelServer) -> HeavyRequest:
    models.usual, models.keeps_record = request.reply, False
    return request


KINDS: dict[str, Callable[[Client], HeavyRequest]] = {
    "A note of 400,000 accents": lambda _: HeavyRequest("POST", "notes/", {"text": MARKS}),
    "A turn of 2,000,000 characters": lambda client: HeavyRequest(
        "POST", f"chats/{chat_of(client, 'user', [])}/turns/", {"message": prose(2_000_000), "model": LOCAL}
    ),
    "A new chat of 5,000 messages": lambda _: HeavyRequest(
        "POST", "chats/", {"messages": [{"role": "user", "content": prose(1500)}] * 5000}
    ),
    "Learning from 500 messages": lambda _: HeavyRequest(
        "POST", "", {}, fresh=lambda client: f"chats/{chat_of(client, 'user', material.notes(500, 7))}/learn/"
    ),
    "Markdown of 200,000 brackets": lambda client: HeavyRequest(
        "GET", f"chats/{chat_of(client, 'assistant', ['[' * 200_000] * 30)}/?html=true"
    ),
    "A preview of 10,000 lines": lambda _: with_file("import/preview/", "a.txt", "\n".join(material.notes(10_000, 5))),
    "An import of 5,000 lines": lambda _: with_file("import/", "a.txt", "\n".join(material.notes(5000, 6))),
    "Editing every line of a file": reworded_tree,
    "The JSON export": lambda _: HeavyRequest("GET", "export/json/"),
    "A page of 1,000 notes, searched": lambda _: HeavyRequest("GET", "notes/?page_size=1000&q=my"),
    "An upload of 100 MB": lambda _: HeavyRequest("POST", "", conversations(1000, 100_000), fresh=stop_import),
    "A 30 MB image": lambda _: completion([{"type": "image_url", "image_url": {"url": "A" * 30 * MB}}]),
    "30 MB of empty objects": lambda _: HeavyRequest("POST", "/v1/chat/completions", b"[" + b"{}," * 10 * MB + b"{}]"),
    "A 100 MB reply": lambda _: completion("Hello", Reply(raw=[b'{"padding": "', *[b"a" * MB] * 100, b'"}'])),
    "A streamed line of 40 MB": lambda _: completion("Hello", Reply(raw=[b"a" * 65536] * 640), stream=True),
    "1 MB to MCP": lambda _: HeavyRequest(
        "POST",
        "/mcp",
        {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": "remember", "arguments": {"text": MARKS}},
        },
        {"Accept": "application/json, text/event-stream"},
    ),
}
