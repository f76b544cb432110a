"""Reads a request's body from the ASGI server."""

import asyncio
import io
from collections.abc import Callable
from typing import Any

from django.conf import settings

from core import request_state
from core.exceptions import Refusal, TooLarge
from core.request_state import MEGABYTE, ClientLeft, MemoryBudget

STALL_SECONDS = 30
SLOWEST = 32 * 1024  # bytes a second, over a body that is held in memory
SMALL = 64 * 1024  # the web server has buffered this much already
BODIES = MemoryBudget(total=128 * MEGABYTE, per_person=64 * MEGABYTE)


def limit_for(path: str, declared: int | None) -> int:
    """The path's limit. A body that is declared to be larger is refused unread."""
    limit = next((size for prefix, size in settings.BODY_LIMITS.items() if path.startswith(prefix)), 0)
    if declared is None:
        return min(limit, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if declared > limit:
        raise _too_large(limit)
    return limit


async def read(receive: Any, declared: int | None, limit: int) -> bytes:
    """A large body stays with the client until there is room for it."""
    state, size, more = request_state.current(), 0, True
    chunks: list[bytes] = []
    while more:
        if max(declared or 0, size) > SMALL and BODIES not in state.reserved:
            await state.reserve(BODIES, declared or limit)
        if not chunks or size <= SMALL:
            started = asyncio.get_running_loop().time()
        try:
            async with asyncio.timeout_at(started + STALL_SECONDS + size / SLOWEST):
                message = await receive()
        except TimeoutError:
            raise Refusal("cut_short", "The request's body stopped before its end. Try again.") from None
        if message["type"] != "http.request":
            raise ClientLeft
        chunks.append(message.get("body", b""))
        size, more = size + len(chunks[-1]), message.get("more_body", False)
        if size > limit:
            raise _too_large(limit)
    if BODIES in state.reserved:
        await state.reserve(BODIES, size)
    return b"".join(chunks)


class StreamedBody(io.RawIOBase):
    """An upload, which its view reads as it arrives, and so only once it knows who is asking."""

    def __init__(self, receive: Any, on_end: Callable[[], object]) -> None:
        self._receive, self._on_end, self._loop = receive, on_end, asyncio.get_running_loop()
        self._rest, self._more = memoryview(b""), True

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while self._more and not self._rest:
            message = asyncio.run_coroutine_threadsafe(self._next(), self._loop).result()
            if message["type"] != "http.request":
                raise ClientLeft
            self._rest, self._more = memoryview(message.get("body", b"")), message.get("more_body", False)
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count

    async def _next(self) -> dict[str, Any]:
        message = await asyncio.wait_for(self._receive(), STALL_SECONDS)
        if not message.get("more_body"):
            self._on_end()
        return message


def _too_large(limit: int) -> TooLarge:
    return TooLarge(f"The request is larger than the limit of {limit // MEGABYTE} MB.")
