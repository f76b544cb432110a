"""Slows down a person whose requests are costly, but only while other people are being served.

Python runs one thread at a time, so even one costly request slows all the others in its process.
"""

import asyncio
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field

from cachetools import TTLCache
from django.db import connection

from core import request_state
from core.request_state import HEALTH_CHECK, MEGABYTE, ClientLeft, RequestState, counting

FREE_SECONDS = 0.02  # of processor time in each call, which covers any usual request
BURST_SECONDS = 0.3  # beyond that, which a person may spend at once
SHARE = 0.05  # of a core, at which they may go on spending
MAX_WAIT_SECONDS = 5
ALONE_SECONDS = 0.25  # how long a call waits for the same person's call before it, which may be blocked and not busy
ACTIVE_SECONDS = 0.5  # how long a person counts as being served after their last call
BYTES_A_SECOND = 20 * MEGABYTE
PAUSE_FACTOR = 3  # a costly call pauses for at most this many times as long as it has worked
PAUSE_STEP, MAX_PAUSE_SECONDS = 0.002, 0.1
# A turn gives up Python's lock at each query, and beside a busy thread waits this long to get it back. Switching
# quickly costs a sixth of the throughput, so it is done only for a while after some costly work.
USUAL_SWITCH_SECONDS, QUICK_SWITCH_SECONDS, QUICK_FOR_SECONDS = 0.001, 0.0001, 6

_quick_until = 0.0
_last_served: dict[str, float] = {}  # the two latest people
_in_short_calls: Counter[str] = Counter()
_transferred_until: TTLCache[str, float] = TTLCache(10_000, 60)


class CallTimer:
    """The processor time of the call that runs on this thread."""

    def __init__(self) -> None:
        self._start, self.paused = time.thread_time(), 0.0
        _timer.set(self)

    @property
    def cost(self) -> float:
        return time.thread_time() - self._start


_timer: ContextVar[CallTimer] = ContextVar("call timer")


@dataclass
class Spending:
    paid_at: float = 0  # when all that was spent will have been paid off
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def paid_off(self, state: RequestState) -> None:
        due = self.paid_at - BURST_SECONDS / SHARE
        while time.monotonic() < due and _others_are_served(state.person) and not state.client_left:
            await asyncio.sleep(0.05)


class Pacer:
    """For the calls of one pool of threads."""

    def __init__(self) -> None:
        self._spending: TTLCache[str, Spending] = TTLCache(10_000, BURST_SECONDS / SHARE + 2 * MAX_WAIT_SECONDS)

    @asynccontextmanager
    async def turn(self, state: RequestState) -> AsyncIterator[None]:
        """While others are being served, a person's calls run one at a time, once what they spent is paid off."""
        person, is_held = state.person, False
        spending = self._spending[person] = self._spending.get(person) or Spending()
        try:
            _set_switching(is_costly=state.is_long)
            await spending.paid_off(state)
            if _others_are_served(person):
                with suppress(TimeoutError):
                    async with asyncio.timeout(ALONE_SECONDS):
                        is_held = await spending.one_at_a_time.acquire()
                await spending.paid_off(state)
            with nullcontext() if state.is_long else counting(_in_short_calls, person):
                yield
        finally:
            if is_held:
                spending.one_at_a_time.release()

    def charge(self, person: str, seconds: float) -> None:
        now = time.monotonic()
        _set_switching(is_costly=seconds > FREE_SECONDS)
        if seconds > FREE_SECONDS and _others_are_served(person):
            spending = self._spending[person] = self._spending.get(person) or Spending()
            latest = now + BURST_SECONDS / SHARE + MAX_WAIT_SECONDS
            spending.paid_at = min(max(spending.paid_at, now) + (seconds - FREE_SECONDS) / SHARE, latest)
        if person != HEALTH_CHECK:
            _last_served.pop(person, None)
            _last_served[person] = now
            if len(_last_served) > 2:
                del _last_served[next(iter(_last_served))]


async def pace_transfer(size: int) -> None:
    """Call this after each part of a large body or reply, since reading them takes the event loop's time."""
    if _others_are_served(person := request_state.current().person):
        _set_switching(is_costly=True)
        now = time.monotonic()
        until = _transferred_until[person] = max(_transferred_until.get(person, now), now) + size / BYTES_A_SECOND
        await asyncio.sleep(until - now)


def give_way() -> None:
    """Work that can be long calls this between its steps. It stops if its client has left, and pauses for others."""
    state, timer = request_state.current(), _timer.get(None)
    if state.client_left:
        raise ClientLeft
    if timer and timer.cost > FREE_SECONDS and not connection.in_atomic_block:
        _set_switching(is_costly=True)
        timer.paused = max(timer.paused, PAUSE_FACTOR * timer.cost - MAX_PAUSE_SECONDS)
        while timer.paused < PAUSE_FACTOR * timer.cost and len(_in_short_calls) > (state.person in _in_short_calls):
            time.sleep(PAUSE_STEP)
            timer.paused += PAUSE_STEP


def _set_switching(is_costly: bool) -> None:
    global _quick_until
    if is_costly:
        _quick_until = time.monotonic() + QUICK_FOR_SECONDS
    sys.setswitchinterval(QUICK_SWITCH_SECONDS if time.monotonic() < _quick_until else USUAL_SWITCH_SECONDS)


def _others_are_served(person: str) -> bool:
    return any(other != person and time.monotonic() - at < ACTIVE_SECONDS for other, at in _last_served.items())
