"""Views run on a fixed set of threads. One that must wait for another server hands that wait to the event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.conf import settings
from django.db import close_old_connections
from django.http import HttpResponse, HttpResponseBase

Result = TypeVar("Result")

UNBUFFERED = {"X-Accel-Buffering": "no"}  # has nginx pass a stream on as it comes
THREADS = ThreadPoolExecutor(settings.WEB_THREADS, "web")
# Apart, so that no page waits behind a burst of chats.
GATEWAY_THREADS = ThreadPoolExecutor(max(2, settings.WEB_THREADS // 2), "gateway")


class Deferred(HttpResponse):
    """Stands in for the response that `finish` gives. That is cancelled if the client leaves."""

    def __init__(self, finish: Callable[[], Awaitable[HttpResponseBase]]) -> None:
        super().__init__()
        self.finish = finish


async def on_thread(function: Callable[..., Result], *args: Any, threads: ThreadPoolExecutor = THREADS) -> Result:
    """Run code that uses the database. Once called, it runs to its end even if the caller is cancelled."""

    def run() -> Result:
        close_old_connections()
        try:
            return function(*args)
        finally:
            close_old_connections()

    return await asyncio.shield(asyncio.get_running_loop().run_in_executor(threads, run))
