"""The cache of a scaled installation. It holds the counters of rate limits, and no user content."""

import logging
import time
from collections.abc import Callable
from typing import Any, ClassVar

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

RETRY_SECONDS = 5  # Requests skip Redis for this long after a failure, so that they do not each wait for it.
log = logging.getLogger(__name__)


def _with_fallback(name: str) -> Callable[..., Any]:
    def call(self: "RedisOrLocal", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= RedisOrLocal.retry_at:
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError as error:
                RedisOrLocal.retry_at = time.monotonic() + RETRY_SECONDS
                log.warning("Redis failed (%s), so this process counts rate limits alone.", type(error).__name__)
        return getattr(self.local, name)(*args, **kwargs)

    return call


class RedisOrLocal(RedisCache):
    """While Redis is down, the limits still hold within each process."""

    retry_at: ClassVar[float] = 0
    local = LocMemCache("while Redis is down", {"OPTIONS": {"MAX_ENTRIES": 100_000}})

    add = _with_fallback("add")
    get = _with_fallback("get")
    set = _with_fallback("set")
    incr = _with_fallback("incr")
    touch = _with_fallback("touch")
    delete = _with_fallback("delete")
    has_key = _with_fallback("has_key")
