"""Serves Django over ASGI with one hop to a fixed set of threads.

Django's own handler starts a thread and opens a database connection for each request, and changes thread for each
middleware. That costs more than a whole turn's work.
"""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponse, HttpResponseBase, JsonResponse, StreamingHttpResponse


class TooLarge(Exception):
    pass


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.threads = ThreadPoolExecutor(settings.WEB_THREADS, "web")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        limit = next((size for prefix, size in settings.BODY_LIMITS.items() if scope["path"].startswith(prefix)), 0)
        try:
            body = await _read(scope, receive, limit)
        except TooLarge:
            detail = f"The request is larger than the limit of {limit // settings.MEGABYTE} MB."
            await self.send_response(JsonResponse({"code": "too_large", "detail": detail}, status=413), send)
            return
        if body is not None:
            response = await asyncio.get_running_loop().run_in_executor(self.threads, self.respond, scope, body)
            await self.send_response(response, send)

    def respond(self, scope: Any, body: io.BytesIO) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        try:
            if isinstance(response, StreamingHttpResponse) and not response.is_async:  # a static file
                return HttpResponse(response.getvalue(), status=response.status_code, headers=response.headers)
            return response
        finally:
            response.close()


async def _read(scope: Any, receive: Any, limit: int) -> io.BytesIO | None:
    """The whole body, or None if the client left. One that is declared too large is not read at all."""
    if any(name == b"content-length" and int(value) > limit for name, value in scope["headers"]):
        raise TooLarge
    body = io.BytesIO()
    while (message := await receive())["type"] == "http.request":
        body.write(message.get("body", b""))
        if body.tell() > limit:
            raise TooLarge
        if not message.get("more_body"):
            # A chunked request declares no length, and Django REST framework would take it for empty.
            headers = [header for header in scope["headers"] if header[0] != b"content-length"]
            scope["headers"] = [*headers, (b"content-length", b"%d" % body.tell())]
            body.seek(0)
            return body
    return None
