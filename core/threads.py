"""The threads that views run on, shared fairly among people.

A person's requests wait for that person's own slots, on the event loop, where waiting holds no thread.
"""

import asyncio
import contextvars
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from django.conf import settings
from django.db import close_old_connections, connections

from core import request_state

Result = TypeVar("Result")

# Python runs one thread at a time, so even one costly request slows the others. While other people are being served,
# a slot therefore rests after a costly call, for longer than the call took.
FREE_SECONDS = 0.025  # of processor time
REST_FACTOR = 4
MAX_REST_SECONDS = 2
ACTIVE_SECONDS = 1  # how long a person counts as being served after their last call

_last_served: dict[str, float] = {}  # the two latest people


@dataclass
class Slots:
    semaphore: asyncio.Semaphore
    users: int = 0  # calls that hold a slot or wait for one


class ThreadPool:
    def __init__(self, name: str, threads: int, per_person: int, keeps_connections: bool = True) -> None:
        self._executor, self._per_person = ThreadPoolExecutor(threads, name), per_person
        self._keeps_connections = keeps_connections
        self._slots: dict[str, Slots] = {}

    async def run(self, function: Callable[..., Result], *args: Any) -> Result:
        """Call a function in one of the current person's slots."""
        person, loop, cost = request_state.current().person, asyncio.get_running_loop(), 0.0

        def call() -> Result:
            nonlocal cost
            start = time.thread_time()
            try:
                return function(*args)
            finally:
                cost = time.thread_time() - start
                if not self._keeps_connections:
                    connections.close_all()

        def free(held: bool) -> None:
            if held:
                slots.semaphore.release()
            slots.users -= 1
            if not slots.users:
                del self._slots[person]

        slots, held = self._slots.setdefault(person, Slots(asyncio.Semaphore(self._per_person))), False
        slots.users += 1
        try:
            held = await slots.semaphore.acquire()
            return await loop.run_in_executor(self._executor, contextvars.copy_context().run, call)
        finally:
            if _note_served(person) and cost > FREE_SECONDS:
                loop.call_later(min(REST_FACTOR * (cost - FREE_SECONDS), MAX_REST_SECONDS), free, held)
            else:
                free(held)


WEB = ThreadPool("web", settings.WEB_THREADS, per_person=max(1, settings.WEB_THREADS // 4))
# Apart, so that no page waits behind a burst of chats.
GATEWAY = ThreadPool("gateway", max(3, settings.WEB_THREADS // 2), per_person=max(1, settings.WEB_THREADS // 4))
LONG = ThreadPool("long", 3, per_person=1, keeps_connections=False)
UPLOADS = ThreadPool("upload", 16, per_person=1, keeps_connections=False)  # these mostly wait for the network


async def on_thread(function: Callable[..., Result], *args: Any, pool: ThreadPool = WEB) -> Result:
    """Run code that uses the database. Once called, it runs to its end even if the caller is cancelled."""

    def run() -> Result:
        close_old_connections()
        try:
            return function(*args)
        finally:
            close_old_connections()

    return await asyncio.shield(pool.run(run))


def _note_served(person: str) -> bool:
    """Returns whether someone else is being served too."""
    now = time.monotonic()
    _last_served.pop(person, None)
    latest_other = next(reversed(_last_served.items()), None)
    _last_served.clear()
    _last_served.update(filter(None, [latest_other, (person, now)]))
    return latest_other is not None and now - latest_other[1] < ACTIVE_SECONDS
