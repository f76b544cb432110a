from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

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
