"""What the server knows about the request that is being served, on the event loop and on its threads alike."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.http import HttpResponse, HttpResponseBase

from core.exceptions import Busy

MEGABYTE = 1024 * 1024
HEALTH_CHECK = "health check"  # in place of a person, so that no guest at the same address can hold one up
UNBUFFERED = {"X-Accel-Buffering": "no"}  # has nginx pass a stream on as it comes


class ClientLeft(BaseException):
    """Ends work that nobody waits for. Like a cancellation, it is not an Exception, so no view catches it."""


class DeferredResponse(HttpResponse):
    """Stands in for the response that `finish` gives. That runs on the event loop, until the client leaves."""

    def __init__(self, finish: Callable[[], Awaitable[HttpResponseBase]]) -> None:
        super().__init__()
        self.finish = finish


@dataclass(eq=False)
class MemoryBudget:
    """Bounds the bytes that requests hold at once: in all, and for each person."""

    total: int
    per_person: int
    assured: int = 2 * MEGABYTE  # what a person may hold however much the others do
    wait_seconds: float = 60
    held: Counter[str] = field(default_factory=Counter)

    def has_room(self, person: str, more: int) -> bool:
        theirs = self.held[person] + more
        return theirs <= self.assured or (theirs <= self.per_person and self.held.total() + more <= self.total)


@dataclass
class RequestState:
    person: str = ""  # whose share of the server it uses
    client_left: bool = False
    reserved: dict[MemoryBudget, int] = field(default_factory=dict)

    async def reserve(self, budget: MemoryBudget, size: int) -> None:
        """Hold this many bytes of the budget, in place of any that the request holds, until it ends."""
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


def stop_if_client_left() -> None:
    """Long work calls this between its steps. Outside a request it does nothing."""
    if current().client_left:
        raise ClientLeft
