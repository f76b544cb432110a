"""Slows down a person whose requests are costly, but only while other people are being served.

Python runs one thread at a time, so even one costly request slows all the others in its process.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from cachetools import TTLCache

from core.request_state import HEALTH_CHECK, RequestState

FREE_SECONDS = 0.02  # of processor time in each call, which covers any usual request
BURST_SECONDS = 0.3  # beyond that, which a person may spend at once
SHARE = 0.05  # of a core, at which they may go on spending
MAX_WAIT_SECONDS = 5
ACTIVE_SECONDS = 0.5  # how long a person counts as being served after their last call

_last_served: dict[str, float] = {}  # the two latest people


@dataclass
class Spending:
    paid_at: float  # when all that was spent will have been paid off
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def wait(self) -> float:
        return self.paid_at - BURST_SECONDS / SHARE - time.monotonic()


class Pacer:
    def __init__(self) -> None:
        self._spending: TTLCache[str, Spending] = TTLCache(10_000, BURST_SECONDS / SHARE + 2 * MAX_WAIT_SECONDS)

    @asynccontextmanager
    async def turn(self, state: RequestState) -> AsyncIterator[None]:
        spending = self._spending.get(state.person)
        if not (spending and spending.wait > -1 and _others_are_served(state.person)):
            yield
            return
        async with spending.one_at_a_time:
            while spending.wait > 0 and _others_are_served(state.person) and not state.client_left:
                await asyncio.sleep(0.05)
            yield

    def charge(self, person: str, seconds: float) -> None:
        now = time.monotonic()
        if seconds > FREE_SECONDS and _others_are_served(person):
            spending = self._spending[person] = self._spending.get(person) or Spending(now)
            latest = now + BURST_SECONDS / SHARE + MAX_WAIT_SECONDS
            spending.paid_at = min(max(spending.paid_at, now) + (seconds - FREE_SECONDS) / SHARE, latest)
        if person != HEALTH_CHECK:
            _last_served.pop(person, None)
            _last_served[person] = now
            if len(_last_served) > 2:
                del _last_served[next(iter(_last_served))]


def _others_are_served(person: str) -> bool:
    return any(other != person and time.monotonic() - at < ACTIVE_SECONDS for other, at in _last_served.items())
