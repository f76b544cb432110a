"""Serves Django over ASGI with one hop to a fixed set of threads.

Django's own handler starts a thread and opens a database connection for each request, and changes thread for each
middleware. That costs more than a whole turn's work.
"""

import asyncio
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponse, HttpResponseBase, JsonResponse, StreamingHttpResponse

from core.threads import GATEWAY_THREADS, THREADS, Deferred
from gateway.relay import error_body
from ops.server import bodies


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            raise ValueError("Only HTTP is served here.")
        is_gateway = scope["path"].startswith("/v1/")
        limit = next((size for prefix, size in settings.BODY_LIMITS.items() if scope["path"].startswith(prefix)), 0)
        try:
            body = await bodies.read(scope, receive, limit)
        except bodies.TooLarge:
            detail = f"The request is larger than the limit of {limit // settings.MEGABYTE} MB."
            refusal = error_body(413, "too_large", detail) if is_gateway else {"code": "too_large", "detail": detail}
            await self.send_response(JsonResponse(refusal, status=413), send)
            return
        if body is None:
            return
        threads = GATEWAY_THREADS if is_gateway else THREADS
        response = await asyncio.get_running_loop().run_in_executor(threads, self.respond, scope, body)
        if isinstance(response, Deferred):
            await self.finish(response, receive, send)
        else:
            await self.send_response(response, send)

    def respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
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

    async def finish(self, deferred: Deferred, receive: Any, send: Any) -> None:
        async def answer() -> None:
            response = await deferred.finish()
            for name, value in deferred.items():  # what the middleware added
                if name not in ("Content-Type", "Content-Length"):
                    response.headers.setdefault(name, value)
            await self.send_response(response, send)
            leaving.cancel()

        def cancel_unless_done(_: asyncio.Future) -> None:
            if not leaving.cancelled():
                answering.cancel()

        leaving = asyncio.ensure_future(receive())  # after the body, the only message is that the client has left
        answering = asyncio.ensure_future(answer())
        leaving.add_done_callback(cancel_unless_done)
        await asyncio.wait([answering])
        leaving.cancel()
        if not answering.cancelled():
            answering.result()
