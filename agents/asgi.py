"""The ASGI app at /mcp. It authenticates the agent and passes the request to the MCP server."""

import logging
import time
from functools import cache
from importlib import import_module
from typing import Any

from accounts import tokens
from accounts.api.throttling import within_limit
from agents.agent import Agent
from core.exceptions import STORAGE_FAILURES
from core.json import write_json
from core.threads import on_thread

PATHS = ("/mcp", "/mcp/")
MAX_BODY_BYTES = 1024 * 1024
log = logging.getLogger(__name__)


class HTTPRefusal(Exception):
    def __init__(self, status: int, message: str, *headers: tuple[bytes, bytes]) -> None:
        self.status, self.message, self.headers = status, message, headers


async def application(scope: Any, receive: Any, send: Any) -> None:
    async def send_uncached(message: dict[str, Any]) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message.get("headers", []), (b"cache-control", b"no-store")]
        await send(message)

    try:
        agent = await on_thread(_authenticate, dict(scope["headers"]).get(b"authorization", b"").decode("latin-1"))
    except HTTPRefusal as refusal:
        body = write_json({"jsonrpc": "2.0", "id": None, "error": {"code": -32000, "message": refusal.message}})
        headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body)), *refusal.headers]
        await send_uncached({"type": "http.response.start", "status": refusal.status, "headers": headers})
        await send({"type": "http.response.body", "body": body})
    else:
        await _server().serve(agent, scope, receive, send_uncached)


def _authenticate(authorization: str) -> Agent:
    try:
        actor = tokens.authenticate(tokens.bearer(authorization))
    except STORAGE_FAILURES:
        log.exception("Storage failed.")
        raise HTTPRefusal(503, "Memory could not be loaded.") from None
    if actor is None or actor.token is None:
        detail = "Send a token from Settings → Connect as `Authorization: Bearer TOKEN`. It must not be revoked."
        raise HTTPRefusal(401, detail, (b"www-authenticate", b"Bearer"))
    if not within_limit(actor.person.pk):
        seconds = 60 - int(time.time()) % 60
        detail = f"Too many calls this minute. Try again in {seconds} seconds."
        raise HTTPRefusal(429, detail, (b"retry-after", b"%d" % seconds))
    _server()
    return Agent(actor, actor.token)


@cache
def _server() -> Any:
    """Import the SDK lazily, off the event loop. That takes a second, so only a process that an agent calls does it."""
    return import_module("agents.server")
