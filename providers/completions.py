"""Reads a model server's answers, whole or streamed."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any

import httpx2
import orjson

from providers import client
from providers.models import Connection

MAX_ANSWER = 2_000_000  # characters that are kept of an answer
DONE = b"[DONE]"


def is_stream(response: httpx2.Response) -> bool:
    return response.is_success and response.headers.get("content-type", "").startswith("text/event-stream")


async def whole(response: httpx2.Response, connection: Connection) -> bytes:
    """The body. An error may quote the key that it was sent, which is not for the caller to see."""
    try:
        body = await response.aread()
    except httpx2.HTTPError as error:
        raise client.fault_of(error) from None
    finally:
        await response.aclose()
    return (
        body.replace(connection.api_key.encode(), b"[key]")
        if response.is_error and len(connection.api_key) > 7
        else body
    )


def parsed(raw: bytes) -> dict[str, Any]:
    with suppress(orjson.JSONDecodeError):
        if isinstance(data := orjson.loads(raw), dict):
            return data
    return {}


def complaint(data: dict[str, Any]) -> str:
    """What an error's body says."""
    error = data.get("error", data)
    said = error.get("message") or error.get("detail") if isinstance(error, dict) else error
    return said[:500] if isinstance(said, str) else ""


class Answer:
    """The first choice of a completion, as far as it has arrived."""

    def __init__(self) -> None:
        self.text = ""
        self.tool_calls: dict[int, dict[str, str]] = {}
        self.error = ""
        self.finished = False  # the model has given its reason to stop
        self.ended = False  # the server has sent its last event

    async def follow(self, response: httpx2.Response) -> AsyncGenerator[bytes, None]:
        """Take in a stream, and pass it on unchanged. Only a half line waits, so that an error can follow cleanly."""
        rest = b""
        try:
            async for chunk in response.aiter_bytes():
                lines, end, rest = (rest + chunk).rpartition(b"\n")
                self._take_lines(lines)
                if end:
                    yield lines + end
            self._take_lines(rest)
        except httpx2.HTTPError as error:
            if not self.ended:
                raise client.fault_of(error) from None
        finally:
            await response.aclose()
        if not (self.ended or self.finished or self.error):
            raise client.cut_off()
        if rest:
            yield rest

    def take(self, data: dict[str, Any]) -> None:
        """A whole completion, or one chunk. What is not in the protocol's shape is passed over."""
        if data.get("error"):
            self.error = complaint(data) or "The model server reported an error."
        with suppress(AttributeError, TypeError):
            for choice in data.get("choices") or ():
                if not choice.get("index"):
                    self.finished |= bool(choice.get("finish_reason"))
                    self._take_part(choice.get("delta") or choice.get("message") or {})

    def _take_lines(self, lines: bytes) -> None:
        for line in lines.splitlines():
            if line.startswith(b"data:"):
                self.ended |= line[5:].strip() == DONE
                self.take(parsed(line[5:]))

    def _take_part(self, part: dict[str, Any]) -> None:
        self.text += (part.get("content") or "")[: MAX_ANSWER - len(self.text)]
        for place, call in enumerate(part.get("tool_calls") or ()):
            known = self.tool_calls.setdefault(call.get("index", place), {"id": "", "name": "", "arguments": ""})
            function = call.get("function") or {}
            known["id"], known["name"] = call.get("id") or known["id"], function.get("name") or known["name"]
            known["arguments"] += function.get("arguments") or ""
