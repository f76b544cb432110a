"""The cache of a scaled installation. It holds rate limits' counts, and nothing that anyone wrote."""

import logging
import time
from collections.abc import Callable
from typing import Any, ClassVar

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

REST_SECONDS = 5  # how long Redis is left alone after a failure, so that requests do not each wait for it
log = logging.getLogger(__name__)


def _or_local(name: str) -> Callable[..., Any]:
    def call(self: "RedisOrLocal", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= RedisOrLocal.rests_until:
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError as error:
                RedisOrLocal.rests_until = time.monotonic() + REST_SECONDS
                log.warning("Redis failed (%s), so this process counts rate limits alone.", type(error).__name__)
        return getattr(self.local, name)(*args, **kwargs)

    return call


class RedisOrLocal(RedisCache):
    """While Redis is down, the limits still hold within each process."""

    rests_until: ClassVar[float] = 0
    local = LocMemCache("while Redis is down", {"OPTIONS": {"MAX_ENTRIES": 100_000}})

    add = _or_local("add")
    get = _or_local("get")
    set = _or_local("set")
    incr = _or_local("incr")
    touch = _or_local("touch")
    delete = _or_local("delete")
    has_key = _or_local("has_key")
