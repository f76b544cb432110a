"""Reads a request's body from the ASGI server."""

import asyncio
import io
from typing import IO, Any

from django.conf import settings

STALL_SECONDS = 30


class TooLarge(Exception):
    pass


async def read(scope: Any, receive: Any, limit: int) -> IO[bytes] | None:
    """The body, or None if the client left. One that is declared too large is not read at all."""
    declared = next((int(value) for name, value in scope["headers"] if name == b"content-length"), None)
    if declared is not None and declared > limit:
        raise TooLarge
    in_memory = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if declared is not None and declared > in_memory:
        return io.BufferedReader(Arriving(receive))
    body = io.BytesIO()
    while (message := await receive())["type"] == "http.request":
        body.write(message.get("body", b""))
        if body.tell() > min(limit, in_memory):
            raise TooLarge
        if not message.get("more_body"):
            if declared is None:  # Django REST framework would take a chunked request for empty
                scope["headers"] = [*scope["headers"], (b"content-length", b"%d" % body.tell())]
            body.seek(0)
            return body
    return None


class Arriving(io.RawIOBase):
    """A body too large for memory. Its view reads it as it arrives, and so only once it knows who is asking."""

    def __init__(self, receive: Any) -> None:
        self._receive, self._loop = receive, asyncio.get_running_loop()
        self._rest, self._more = memoryview(b""), True

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while self._more and not self._rest:
            message = asyncio.run_coroutine_threadsafe(self._receive(), self._loop).result(STALL_SECONDS)
            if message["type"] != "http.request":
                raise ConnectionResetError("The client left before its upload ended.")
            self._rest, self._more = memoryview(message.get("body", b"")), message.get("more_body", False)
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count
