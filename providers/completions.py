"""Reads a model server's answers, whole or streamed, within limits."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import httpx2
import orjson

from core import pacing, request_state
from core.exceptions import Busy
from core.json import has_too_many_values, parse_json
from core.request_state import MEGABYTE, MemoryBudget
from providers import client
from providers.models import Connection

MAX_ANSWER = 2_000_000  # This many characters of an answer's text and tool calls are kept.
MAX_TOOL_CALLS = 128
MAX_REPLY = 32 * MEGABYTE
MAX_LINE = 16 * MEGABYTE  # A generated image arrives in a single line of a stream.
SMALL = 256 * 1024
REPLIES = MemoryBudget(total=96 * MEGABYTE, per_person=MAX_REPLY)
MIN_MASKED_LENGTH, MIN_REAL_KEY_LENGTH = 4, 16
DONE = b"[DONE]"


def is_stream(response: httpx2.Response) -> bool:
    return response.is_success and response.headers.get("content-type", "").startswith("text/event-stream")


async def read_body(response: httpx2.Response, connection: Connection) -> bytes:
    body, declared = bytearray(), int(response.headers.get("content-length", 0))
    try:
        async for chunk in response.aiter_bytes():
            body += chunk
            await _reserve_memory(max(len(body), declared), len(chunk), MAX_REPLY, "a reply")
    except httpx2.HTTPError as error:
        raise client.fault_of(error) from None
    finally:
        await response.aclose()
    return _without_key(bytes(body), connection)


def parsed(raw: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if not has_too_many_values(raw) and isinstance(data := parse_json(raw), dict):
            return data
    return {}


def error_message(data: dict[str, Any]) -> str:
    error = data.get("error", data)
    said = error.get("message") or error.get("detail") if isinstance(error, dict) else error
    return said[:500] if isinstance(said, str) else ""


class Answer:
    """The first choice of a completion, as far as it has arrived."""

    def __init__(self) -> None:
        self.pieces: list[str] = []  # These are the pieces of its text.
        self.tool_calls: dict[int, dict[str, str]] = {}
        self.error = ""
        self.finished = False  # The model has sent its finish reason.
        self.ended = False  # The server has sent its last event.
        self._room = MAX_ANSWER

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    async def follow(self, response: httpx2.Response, connection: Connection) -> AsyncGenerator[bytes, None]:
        """Read a stream and pass it on. Only an incomplete line is held back, so that an error can follow cleanly."""
        rest = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                lines, end, after = chunk.rpartition(b"\n")
                if end:
                    yield self._take_lines(b"".join([rest, lines, end]), connection)
                    rest.clear()
                rest += after
                await _reserve_memory(len(rest), len(chunk), MAX_LINE, "a line")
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
        """Read a whole completion, or one chunk. Data that does not follow the protocol is skipped."""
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


async def _reserve_memory(size: int, added: int, limit: int, what: str) -> None:
    """Once a reply is large, stop reading it until this process has reserved memory for all of it."""
    state = request_state.current()
    if size > limit:
        raise client.too_large(what, limit)
    if size > SMALL and state.reserved.get(REPLIES, 0) < limit:
        try:
            await state.reserve(REPLIES, limit)
        except Busy as busy:
            raise client.ProviderError(busy.code, busy.detail, busy.status) from None
    if size > SMALL:
        await pacing.pace_transfer(added)


def _without_key(raw: bytes, connection: Connection) -> bytes:
    """Mask the API key, which an error may quote and the caller must not see.

    A short key can be a word, such as "ollama", so it is left alone in the model's own text.
    """
    key = connection.api_key
    if len(key) < MIN_MASKED_LENGTH or (
        len(key) < MIN_REAL_KEY_LENGTH and b'"choices"' in raw and b'"error"' not in raw
    ):
        return raw
    for spelling in _spellings(key):
        raw = raw.replace(spelling, b"[key]")
    return raw


@lru_cache(64)
def _spellings(key: str) -> set[bytes]:
    escaped = orjson.dumps(key)[1:-1]
    return {key.encode(), escaped, escaped.replace(b"/", b"\\/"), quote(key, safe="").encode()}
