"""A scripted server of OpenAI's protocol, on loopback. It records what it receives. The tests use it too."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from tests.support.server import in_thread


@dataclass
class Reply:
    text: str = "Here is my answer."
    tool_calls: list[dict[str, Any]] = field(default_factory=list)
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    wait: float = 0  # seconds before the first byte
    pace: float = 0  # seconds between words
    cut_after: int | None = None  # words before the connection is dropped
    raw: list[bytes] = field(default_factory=list)  # the whole body, in chunks, in place of all the above


@dataclass
class Received:
    path: str
    headers: dict[str, str]
    body: Any
    abandoned: bool = False


class ModelServer:
    """Answers each completion with the next of its `replies`, or else with `usual`, and other paths from `pages`."""

    def __init__(self) -> None:
        self.url = ""
        self.pages: dict[str, Any] = {"/v1/models": {"data": [{"id": "scripted", "max_model_len": 8192}]}}
        self.replies: list[Reply] = []
        self.usual = Reply()
        self.received: list[Received] = []
        self.keeps_record = True  # off for large requests

    @property
    def completions(self) -> list[Received]:
        return [request for request in self.received if request.path.endswith("/chat/completions")]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        raw, more = bytearray(), True
        while more:
            message = await receive()
            raw += message.get("body", b"")
            more = message.get("more_body", False)
        headers = {name.decode(): value.decode() for name, value in scope["headers"]}
        request = Received(scope["path"], headers, json.loads(raw or "null"))
        if self.keeps_record:
            self.received.append(request)
        if not request.path.endswith("/chat/completions"):
            page = self.pages.get(request.path)
            await _whole(send, 404 if page is None else 200, page)
            return
        answering = asyncio.ensure_future(_answer(request, self.replies.pop(0) if self.replies else self.usual, send))
        leaving = asyncio.ensure_future(receive())
        await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
        request.abandoned = answering.cancel()
        leaving.cancel()


async def _answer(request: Received, reply: Reply, send: Any) -> None:
    await asyncio.sleep(reply.wait)
    if reply.raw:
        media_type = b"text/event-stream" if request.body.get("stream") else b"application/json"
        await send({"type": "http.response.start", "status": reply.status, "headers": [(b"content-type", media_type)]})
        for piece in reply.raw:
            await send({"type": "http.response.body", "body": piece, "more_body": True})
            await asyncio.sleep(0)
        await send({"type": "http.response.body"})
        return
    common = {"id": "chatcmpl-1", "created": 0, "model": request.body["model"], "timings": {"scripted": True}}
    usage = {"prompt_tokens": 7, "completion_tokens": 5, "total_tokens": 12}
    calls = {"tool_calls": reply.tool_calls} if reply.tool_calls else {}
    reason = "tool_calls" if calls else "stop"
    if reply.status != 200:
        await _whole(send, reply.status, {"error": {"message": reply.text, "type": "scripted"}}, reply.headers)
        return
    if not request.body.get("stream"):
        choice = {"index": 0, "message": {"role": "assistant", "content": reply.text, **calls}, "finish_reason": reason}
        await _whole(send, 200, common | {"object": "chat.completion", "choices": [choice], "usage": usage})
        return

    async def chunk(**fields: Any) -> None:
        data = json.dumps(common | {"object": "chat.completion.chunk", **fields})
        await send({"type": "http.response.body", "body": f"data: {data}\n\n".encode(), "more_body": True})

    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"text/event-stream")]})
    for number, word in enumerate(reply.text.split(" ")):
        if number == reply.cut_after:
            return
        await chunk(choices=[{"index": 0, "delta": {"content": f" {word}" if number else word}}])
        await asyncio.sleep(reply.pace)
    for number, call in enumerate(reply.tool_calls):
        await chunk(choices=[{"index": 0, "delta": {"tool_calls": [{"index": number, **call}]}}])
    await chunk(choices=[{"index": 0, "delta": {}, "finish_reason": reason}])
    await chunk(choices=[], usage=usage)
    await send({"type": "http.response.body", "body": b"data: [DONE]\n\n"})


async def _whole(send: Any, status: int, body: Any, headers: dict[str, str] | None = None) -> None:
    named = [
        (name.encode(), value.encode())
        for name, value in {"content-type": "application/json", **(headers or {})}.items()
    ]
    await send({"type": "http.response.start", "status": status, "headers": named})
    await send({"type": "http.response.body", "body": json.dumps(body).encode()})


@contextmanager
def scripted() -> Iterator[ModelServer]:
    server = ModelServer()
    with in_thread(server) as port:
        server.url = f"http://127.0.0.1:{port}/v1"
        yield server
