"""The rate limit that the API, the gateway and MCP share."""

import time

from django.conf import settings
from django.core.cache import cache
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView


def within_limit(person_id: object) -> bool:
    """Count one of the person's calls in the current minute."""
    if not settings.RATE_LIMIT:
        return True
    key = f"calls:{person_id}:{int(time.time() // 60)}"
    try:
        calls = 1 if cache.add(key, 1, 120) else cache.incr(key)
    except ValueError:  # Redis failed between the two steps, and the count was lost.
        calls = 1
    return calls <= settings.RATE_LIMIT


def count_call(name: str) -> None:
    """Apply the rate limit outside the API's views. `name` is a person's id, or an app's for its guests."""
    if not within_limit(name):
        raise Throttled(PersonThrottle().wait())


class PersonThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: APIView) -> bool:
        return within_limit(request.user.pk)

    def wait(self) -> float:
        return 60 - time.time() % 60
