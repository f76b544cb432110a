"""The state of the current request, shared between the event loop and its threads."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.http import HttpResponse, HttpResponseBase

from core.exceptions import Busy

MEGABYTE = 1024 * 1024
# It stands in for a person, so that a guest at the same address cannot delay a health check.
HEALTH_CHECK = "health check"
UNBUFFERED = {"X-Accel-Buffering": "no"}  # This makes nginx pass a stream on unbuffered.


class ClientLeft(BaseException):
    """Stops work after the client disconnects. Like a cancellation, it is not an Exception, so no view catches it."""


class DeferredResponse(HttpResponse):
    """A placeholder for the response that `finish` returns. `finish` runs on the event loop until the client leaves."""

    def __init__(self, finish: Callable[[], Awaitable[HttpResponseBase]]) -> None:
        super().__init__()
        self.finish = finish


@dataclass(eq=False)
class MemoryBudget:
    """Limits the bytes that requests hold at once, in total and for each person."""

    total: int
    per_person: int
    assured: int = 2 * MEGABYTE  # A person may always hold this much, whatever the others hold.
    wait_seconds: float = 60
    held: Counter[str] = field(default_factory=Counter)

    def has_room(self, person: str, more: int) -> bool:
        theirs = self.held[person] + more
        return theirs <= self.assured or (theirs <= self.per_person and self.held.total() + more <= self.total)


@dataclass
class RequestState:
    person: str = ""  # The request counts against this person's share of the server.
    is_long: bool = False
    client_left: bool = False
    reserved: dict[MemoryBudget, int] = field(default_factory=dict)

    async def reserve(self, budget: MemoryBudget, size: int) -> None:
        """Reserve this many bytes of the budget until the request ends. This replaces its earlier reservation."""
        deadline = time.monotonic() + budget.wait_seconds
        while (more := size - self.reserved.get(budget, 0)) > 0 and not budget.has_room(self.person, more):
            if time.monotonic() > deadline:
                raise Busy("Too many large requests are under way. Try again when some have ended.")
            await asyncio.sleep(0.05)
        self._hold(budget, size)

    def release(self, *budgets: MemoryBudget) -> None:
        for budget in budgets or list(self.reserved):
            self._hold(budget, 0)

    def _hold(self, budget: MemoryBudget, size: int) -> None:
        budget.held[self.person] += size - self.reserved.get(budget, 0)
        self.reserved[budget] = size
        if not budget.held[self.person]:
            del budget.held[self.person]


_state: ContextVar[RequestState] = ContextVar("request state")


def begin(person: str) -> RequestState:
    _state.set(state := RequestState(person))
    return state


def current() -> RequestState:
    return _state.get(None) or RequestState()


@contextmanager
def counting(counts: Counter[str], person: str) -> Iterator[int]:
    """Add one to the person's count while the block runs, and yield the count."""
    counts[person] += 1
    try:
        yield counts[person]
    finally:
        counts[person] -= 1
        if not counts[person]:
            del counts[person]
