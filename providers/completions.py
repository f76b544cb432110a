"""Reads a model server's answers, whole or streamed, within limits."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import httpx2
import orjson

from core import request_state
from core.exceptions import Busy
from core.json import has_too_many_values
from core.request_state import MEGABYTE, MemoryBudget
from providers import client
from providers.models import Connection

MAX_ANSWER = 2_000_000  # characters that are kept of an answer's text and its tool calls
MAX_TOOL_CALLS = 128
MAX_REPLY = 32 * MEGABYTE
MAX_LINE = 16 * MEGABYTE  # of a stream; a generated image comes in one
SMALL = 256 * 1024
REPLIES = MemoryBudget(total=96 * MEGABYTE, per_person=MAX_REPLY)
SHORTEST_MASKED, SHORTEST_REAL_KEY = 4, 16
DONE = b"[DONE]"


def is_stream(response: httpx2.Response) -> bool:
    return response.is_success and response.headers.get("content-type", "").startswith("text/event-stream")


async def whole(response: httpx2.Response, connection: Connection) -> bytes:
    body, declared = bytearray(), int(response.headers.get("content-length", 0))
    try:
        async for chunk in response.aiter_bytes():
            body += chunk
            await _make_room(max(len(body), declared), MAX_REPLY, "a reply")
    except httpx2.HTTPError as error:
        raise client.fault_of(error) from None
    finally:
        await response.aclose()
    return _without_key(bytes(body), connection)


def parsed(raw: bytes) -> dict[str, Any]:
    with suppress(orjson.JSONDecodeError):
        if not has_too_many_values(raw) and isinstance(data := orjson.loads(raw), dict):
            return data
    return {}


def error_message(data: dict[str, Any]) -> str:
    error = data.get("error", data)
    said = error.get("message") or error.get("detail") if isinstance(error, dict) else error
    return said[:500] if isinstance(said, str) else ""


class Answer:
    """The first choice of a completion, as far as it has arrived."""

    def __init__(self) -> None:
        self.pieces: list[str] = []  # of its text
        self.tool_calls: dict[int, dict[str, str]] = {}
        self.error = ""
        self.finished = False  # the model has given its reason to stop
        self.ended = False  # the server has sent its last event
        self._room = MAX_ANSWER

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    async def follow(self, response: httpx2.Response, connection: Connection) -> AsyncGenerator[bytes, None]:
        """Read a stream, and pass it on. Only a half line waits, so that an error can follow cleanly."""
        rest = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                lines, end, after = chunk.rpartition(b"\n")
                if end:
                    yield self._take_lines(b"".join([rest, lines, end]), connection)
                    rest.clear()
                rest += after
                await _make_room(len(rest), MAX_LINE, "a line")
        except httpx2.HTTPError as error:
            if not self.ended:
                raise client.fault_of(error) from None
        finally:
            await response.aclose()
        last = self._take_lines(bytes(rest), connection)
        if not (self.ended or self.finished or self.error):
            raise client.cut_off()
        if last:
            yield last

    def take(self, data: dict[str, Any]) -> None:
        """Read a whole completion, or one chunk. What is not in the protocol's shape is skipped."""
        if data.get("error"):
            self.error = error_message(data) or "The model server reported an error."
        with suppress(AttributeError, TypeError):
            for choice in data.get("choices") or ():
                if not choice.get("index"):
                    self.finished |= bool(choice.get("finish_reason"))
                    self._take_part(choice.get("delta") or choice.get("message") or {})

    def _take_lines(self, raw: bytes, connection: Connection) -> bytes:
        lines = [_without_key(line, connection) for line in raw.splitlines(keepends=True)]
        for line in lines:
            if line.startswith(b"data:"):
                self.ended |= line[5:].strip() == DONE
                self.take(parsed(line[5:]))
        return b"".join(lines)

    def _take_part(self, part: dict[str, Any]) -> None:
        if text := self._within_room(part.get("content")):
            self.pieces.append(text)
        for place, call in enumerate(part.get("tool_calls") or ()):
            if len(self.tool_calls) < MAX_TOOL_CALLS:
                known = self.tool_calls.setdefault(call.get("index", place), {"id": "", "name": "", "arguments": ""})
                function = call.get("function") or {}
                for name, value in (("id", call.get("id")), ("name", function.get("name"))):
                    known[name] = self._within_room(value) or known[name]
                known["arguments"] += self._within_room(function.get("arguments"))

    def _within_room(self, text: Any) -> str:
        kept = text[: self._room] if isinstance(text, str) else ""
        self._room -= len(kept)
        return kept


async def _make_room(size: int, limit: int, what: str) -> None:
    """Once a reply is large, the rest of it waits at the model server until this process has room for all of it."""
    state = request_state.current()
    if size > limit:
        raise client.too_large(what, limit)
    if size > SMALL and state.reserved.get(REPLIES, 0) < limit:
        try:
            await state.reserve(REPLIES, limit)
        except Busy as busy:
            raise client.ProviderError(busy.code, busy.detail, busy.status) from None


def _without_key(raw: bytes, connection: Connection) -> bytes:
    """An error may quote the key that the server was sent, which is not for the caller to see.

    A short key can be a word, such as "ollama", so it is left alone in the model's own text.
    """
    key = connection.api_key
    if len(key) < SHORTEST_MASKED or (len(key) < SHORTEST_REAL_KEY and b'"choices"' in raw and b'"error"' not in raw):
        return raw
    for spelling in _spellings(key):
        raw = raw.replace(spelling, b"[key]")
    return raw


@lru_cache(64)
def _spellings(key: str) -> set[bytes]:
    escaped = orjson.dumps(key)[1:-1]
    return {key.encode(), escaped, escaped.replace(b"/", b"\\/"), quote(key, safe="").encode()}
