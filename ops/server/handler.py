"""The ASGI application. It admits each request within its person's share of the server, and runs it on a thread.

Django's own ASGI handler starts a thread and opens a database connection for each request, changes thread for each
middleware, and writes large bodies to the disk in the clear. This one calls Django's WSGI application instead.
"""

import asyncio
import io
import re
from collections import Counter
from contextlib import suppress
from typing import Any

from django.conf import settings

from agents import asgi as mcp
from core import request_state, threads
from core.exceptions import Busy, Refusal
from core.json import write_json
from core.request_state import HEALTH_CHECK, ClientLeft
from core.threads import ThreadPool
from gateway.relay import error_body
from ops.server import bodies, callers
from ops.server.wsgi_bridge import DjangoResponse, Headers, environ_of

MAX_OPEN = 500  # requests of one person
LONG_PATHS = re.compile("|".join(settings.LONG_REQUESTS))

_open: Counter[str] = Counter()
_uploading: set[str] = set()


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] != "http":
        raise ValueError("Only HTTP is served here.")
    environ = environ_of(scope)
    state = request_state.begin(HEALTH_CHECK if scope["path"] == "/healthz" else await callers.identify(environ))
    request = OpenRequest(scope, environ, receive, send)
    _open[state.person] += 1
    try:
        if _open[state.person] > MAX_OPEN:
            raise Busy(f"You have over {MAX_OPEN} requests under way. Try again when some have ended.")
        with suppress(ClientLeft):
            await request.serve()
    except Refusal as refusal:
        await request.refuse(refusal)
    finally:
        request.stop_watching()
        state.release()
        _open[state.person] -= 1
        if not _open[state.person]:
            del _open[state.person]


class OpenRequest:
    def __init__(self, scope: Any, environ: dict[str, Any], receive: Any, send: Any) -> None:
        self.scope, self.environ, self.receive, self.send = scope, environ, receive, send
        self.path: str = scope["path"]
        self.state = request_state.current()
        self._watcher: asyncio.Task | None = None

    async def serve(self) -> None:
        declared = int(self.environ["CONTENT_LENGTH"]) if "CONTENT_LENGTH" in self.environ else None
        if self.path in mcp.PATHS:
            await self.state.reserve(bodies.BODIES, min(declared or mcp.MAX_BODY_BYTES, mcp.MAX_BODY_BYTES))
            await mcp.application(self.scope, self.receive, self.send)
            return
        limit = bodies.limit_for(self.path, declared)
        if self.path.startswith(settings.UPLOADS_PATH):
            await self._upload(declared, limit)
            return
        await self._read_body(declared, limit)
        if LONG_PATHS.match(self.path):
            self._watch()
            await self._respond(threads.LONG)
        else:
            await self._respond(threads.GATEWAY if self.path.startswith("/v1/") else threads.WEB)

    async def refuse(self, refusal: Refusal) -> None:
        is_gateway = self.path.startswith("/v1/")
        body = error_body(refusal.status, refusal.code, refusal.detail) if is_gateway else refusal.as_dict()
        headers = [("Content-Type", "application/json"), *[("Retry-After", "5")] * isinstance(refusal, Busy)]
        await self._send_whole(refusal.status, headers, write_json(body))

    def stop_watching(self) -> None:
        if self._watcher:
            self._watcher.cancel()

    async def _upload(self, declared: int | None, limit: int) -> None:
        if self.state.person in _uploading:
            raise Busy("Another upload of yours is under way. Wait for it to end.", 409)
        _uploading.add(self.state.person)
        try:
            if declared:
                self.environ["wsgi.input"] = io.BufferedReader(bodies.StreamedBody(self.receive, self._watch))
            else:
                await self._read_body(declared, limit)
            await self._respond(threads.UPLOADS)
        finally:
            _uploading.remove(self.state.person)

    async def _read_body(self, declared: int | None, limit: int) -> None:
        body = await bodies.read(self.receive, declared, limit)
        self.environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}

    async def _respond(self, pool: ThreadPool) -> None:
        response = await pool.run(self._call_django)
        self.environ.pop("wsgi.input").close()  # frees the body, which a wait for a model does not need
        if response.finish:
            finishing = asyncio.ensure_future(self._finish(response))
            await asyncio.wait([finishing, self._watch()], return_when=asyncio.FIRST_COMPLETED)
            finishing.cancel()  # unless it has ended
            with suppress(asyncio.CancelledError):
                await finishing
        elif not response.has_more:
            await self._send_whole(response.status, response.headers, response.first_part)
        else:
            self._watch()
            await self._send_head(response.status, response.headers)
            await self._send_body(response.first_part, more=True)
            while response.has_more and not self.state.client_left:
                await self._send_body(await pool.run(response.next_part), more=response.has_more)
            if response.has_more:
                await pool.run(response.close)

    def _call_django(self) -> DjangoResponse:
        request_state.stop_if_client_left()
        return DjangoResponse(self.environ)

    async def _finish(self, deferred: DjangoResponse) -> None:
        assert deferred.finish is not None
        response: Any = await deferred.finish()
        for name, value in deferred.headers:  # what the middleware added
            if name not in ("Content-Type", "Content-Length"):
                response.headers.setdefault(name, value)
        if not response.streaming:
            await self._send_whole(response.status_code, list(response.items()), response.content)
            return
        await self._send_head(response.status_code, list(response.items()))
        async for chunk in response:
            await self._send_body(chunk, more=True)
        await self._send_body(b"", more=False)

    def _watch(self) -> asyncio.Task:
        """Note when the client leaves. Once the body has been read, that is the only message left to receive."""

        async def wait() -> None:
            await self.receive()
            self.state.client_left = True

        self._watcher = self._watcher or asyncio.ensure_future(wait())
        return self._watcher

    async def _send_whole(self, status: int, headers: Headers, body: bytes) -> None:
        await self._send_head(status, headers)
        await self._send_body(body, more=False)

    async def _send_head(self, status: int, headers: Headers) -> None:
        encoded = [(name.encode("ascii"), value.strip().encode("latin-1")) for name, value in headers]
        await self.send({"type": "http.response.start", "status": status, "headers": encoded})

    async def _send_body(self, body: bytes, more: bool) -> None:
        await self.send({"type": "http.response.body", "body": body, "more_body": more})
