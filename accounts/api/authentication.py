import time

from django.conf import settings
from django.core.cache import cache
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from accounts import tokens
from accounts.models import Person, Token


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Person, Token | None] | None:
        secret = tokens.bearer(request.META.get("HTTP_AUTHORIZATION", ""))
        if not secret:
            return None
        actor = tokens.authenticate(secret)
        if actor is None:
            raise AuthenticationFailed("This token is unknown or revoked, or its account is suspended.")
        return actor.person, actor.token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def within_limit(person_id: object) -> bool:
    """Count one of the person's calls in the current minute."""
    if not settings.RATE_LIMIT:
        return True
    key = f"calls:{person_id}:{int(time.time() // 60)}"
    try:
        calls = 1 if cache.add(key, 1, 120) else cache.incr(key)
    except ValueError:  # the count was lost between the two steps, along with Redis
        calls = 1
    return calls <= settings.RATE_LIMIT


def count_call(name: str) -> None:
    """For the doors outside the API. The name is a person's id, or that of an app with guests."""
    if not within_limit(name):
        raise Throttled(PersonThrottle().wait())


class PersonThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: APIView) -> bool:
        return within_limit(request.user.pk)

    def wait(self) -> float:
        return 60 - time.time() % 60
