import time

from django.conf import settings
from django.core.cache import cache
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from accounts import tokens
from accounts.models import Person, Token


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Person, Token | None] | None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        actor = tokens.authenticate(secret.strip())
        if actor is None:
            raise AuthenticationFailed("This token is unknown, or has been revoked.")
        return actor.person, actor.token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class PersonThrottle(BaseThrottle):
    """Counts each person's calls in the current minute."""

    def allow_request(self, request: Request, view: APIView) -> bool:
        if not settings.RATE_LIMIT:
            return True
        key = f"calls:{request.user.pk}:{int(time.time() // 60)}"
        cache.add(key, 0, 120)
        return cache.incr(key) <= settings.RATE_LIMIT

    def wait(self) -> float:
        return 60 - time.time() % 60
