"""Passes a request to its model server and the answer back, unchanged and as it arrives."""

import re
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

import httpx2
import orjson
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse

from core import threads
from core.request_state import UNBUFFERED
from core.threads import on_thread
from gateway.exchange import Exchange
from providers import client, completions, refresh
from providers.client import ProviderError
from providers.completions import Answer

FORWARDED_HEADERS = re.compile(r"retry-after(-ms)?|x-should-retry|x-request-id|x-ratelimit-.*|openai-processing-ms")
ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


def error_body(status: int, code: str, detail: str) -> dict[str, Any]:
    kind = ERROR_TYPES.get(status, "invalid_request_error" if status < 500 else "server_error")
    return {"error": {"message": detail, "type": kind, "param": None, "code": code}}


def error_response(status: int, code: str, detail: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(orjson.dumps(error_body(status, code, detail)), "application/json", status, headers=headers)


async def relay(exchange: Exchange) -> HttpResponseBase:
    connection = exchange.served.connection
    try:
        upstream = await client.complete(connection, exchange.payload)
        exchange.payload = b""
        refresh.check_soon(connection)  # Ollama reports the context window now that the model is loaded.
        headers = {
            name: value for name, value in upstream.headers.items() if FORWARDED_HEADERS.fullmatch(name)
        } | exchange.headers
        media_type = upstream.headers.get("content-type", "application/json")
        if completions.is_stream(upstream):
            return StreamingHttpResponse(_stream(exchange, upstream), media_type, headers=headers | UNBUFFERED)
        body = await completions.read_body(upstream, connection)
    except ProviderError as fault:
        await _close(exchange, "", True)
        return error_response(fault.status, fault.code, fault.detail, exchange.headers)

    def record() -> bool:
        answer, data = Answer(), completions.parsed(body)
        answer.take(data)
        exchange.close(answer.text, not (upstream.is_success and data))
        return bool(data)

    if not await on_thread(record, pool=threads.GATEWAY):  # The body may be a proxy's error page, for example.
        detail = f"The model server answered with status {upstream.status_code}, and not in OpenAI's protocol."
        return error_response(
            502 if upstream.is_success else upstream.status_code, "model_server_failed", detail, headers
        )
    return HttpResponse(body, media_type, upstream.status_code, headers=headers)


async def _stream(exchange: Exchange, upstream: httpx2.Response) -> AsyncIterator[bytes]:
    answer, is_open, failed = Answer(), True, False
    try:
        async with aclosing(answer.follow(upstream, exchange.served.connection)) as lines:
            async for chunk in lines:
                # Record it before the last event, after which the client may start its next turn.
                if answer.ended and is_open:
                    is_open = False
                    await _close(exchange, answer.text, bool(answer.error))
                yield chunk
    except ProviderError as fault:
        failed = True
        yield b"\ndata: %b\n\n" % orjson.dumps(error_body(fault.status, fault.code, fault.detail))
    finally:
        if is_open:
            await _close(exchange, answer.text, failed or bool(answer.error))


async def _close(exchange: Exchange, answer: str, failed: bool) -> None:
    await on_thread(exchange.close, answer, failed, pool=threads.GATEWAY)
