"""The threads that views run on, shared fairly among people.

A person's requests wait for that person's own slots, on the event loop, where waiting holds no thread.
"""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from django.conf import settings
from django.db import close_old_connections, connections

from core import request_state
from core.pacing import CallTimer, Pacer

Result = TypeVar("Result")


@dataclass
class Slots:
    semaphore: asyncio.Semaphore
    users: int = 0  # calls that hold a slot or wait for one


class ThreadPool:
    def __init__(self, name: str, threads: int, per_person: int, keeps_connections: bool = True) -> None:
        self._executor, self._per_person = ThreadPoolExecutor(threads, name), per_person
        self._keeps_connections = keeps_connections
        self._slots: dict[str, Slots] = {}
        self._pacer = Pacer()

    async def run(self, function: Callable[..., Result], *args: Any) -> Result:
        """Call a function in one of the current person's slots."""
        state, cost = request_state.current(), 0.0

        def call() -> Result:
            nonlocal cost
            timer = CallTimer()
            try:
                return function(*args)
            finally:
                cost = timer.cost
                if not self._keeps_connections:
                    connections.close_all()

        slots = self._slots.setdefault(state.person, Slots(asyncio.Semaphore(self._per_person)))
        slots.users += 1
        try:
            async with slots.semaphore, self._pacer.turn(state):
                try:
                    context = contextvars.copy_context()
                    return await asyncio.get_running_loop().run_in_executor(self._executor, context.run, call)
                finally:
                    self._pacer.charge(state.person, cost)
        finally:
            slots.users -= 1
            if not slots.users:
                del self._slots[state.person]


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
