"""Calls Django's WSGI application for a request that came over ASGI."""

import sys
import time
from collections.abc import Iterator
from typing import Any

from django.core.wsgi import get_wsgi_application

from core.request_state import MEGABYTE, DeferredResponse

PART_SECONDS = 0.1  # a streamed body is produced for this long at a time, and then gives up its thread

Headers = list[tuple[str, str]]

_django = get_wsgi_application()


def environ_of(scope: dict[str, Any]) -> dict[str, Any]:
    host, port = scope.get("server") or ("unknown", 0)
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": (scope.get("client") or ("",))[0],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:  # it would pass for the header of that name with hyphens
            continue
        name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
        name = name if name in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{name}"
        if name in environ:
            value = environ[name] + ("; " if name == "HTTP_COOKIE" else ",") + value
        environ[name] = value
    return environ


class DjangoResponse:
    """Runs the view. Its methods block, so they are called on a thread."""

    status: int
    headers: Headers

    def __init__(self, environ: dict[str, Any]) -> None:
        self._response: Any = _django(environ, self._start)
        self.finish = self._response.finish if isinstance(self._response, DeferredResponse) else None
        self._chunks: Iterator[bytes] = iter(self._response)
        self.has_more = True
        self.first_part = self.next_part()

    def next_part(self) -> bytes:
        part, size, deadline = [], 0, time.monotonic() + PART_SECONDS
        try:
            for chunk in self._chunks:
                part.append(chunk)
                size += len(chunk)
                if self._response.streaming and (size > MEGABYTE or time.monotonic() > deadline):
                    return b"".join(part)
        except BaseException:
            self.close()
            raise
        self.close()
        return b"".join(part)

    def close(self) -> None:
        self.has_more = False
        self._response.close()
        self._response = None

    def _start(self, status: str, headers: Headers, exc_info: Any = None) -> Any:
        self.status, self.headers = int(status[:3]), headers
