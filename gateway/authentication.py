"""Identifies the caller: the holder of a token, or the person whom a shared app names."""

from collections.abc import Mapping
from dataclasses import dataclass

import jwt
from rest_framework.exceptions import AuthenticationFailed

from accounts import shared_apps, tokens
from accounts.actor import Actor
from accounts.models import SharedApp, Token
from core.exceptions import Forbidden, Unreadable
from core.fields import UnreadableCredential
from gateway.headers import first_value

CLOCK_SKEW = 60


@dataclass(frozen=True)
class Caller:
    actor: Actor | None  # It is None for someone who has not allowed the shared app. They chat without memory.
    name: str  # The rate limit counts calls under this name.


def identify(headers: Mapping[str, str]) -> Caller:
    secret = tokens.bearer(headers.get("Authorization", ""))
    if app := shared_apps.authenticate(secret):
        return through_app(app, headers)
    actor = tokens.authenticate(secret)
    if actor is None or actor.token is None:
        raise AuthenticationFailed("The key must be a token from Remembrancer's settings, and not a revoked one.")
    if actor.token.scope not in (Token.Scope.CHAT, Token.Scope.FULL):
        raise Forbidden(f"A token with the scope “{actor.token.scope}” cannot chat.")
    return Caller(actor, str(actor.person.pk))


def through_app(app: SharedApp, headers: Mapping[str, str]) -> Caller:
    if isinstance(app.signing_secret, UnreadableCredential):
        raise Unreadable(f"The signing secret of shared app {app.pk} does not open with the master key.")
    actor = shared_apps.actor_for(app, _address(app, headers))
    return Caller(actor, str(actor.person.pk) if actor else f"app-{app.pk}")


def _address(app: SharedApp, headers: Mapping[str, str]) -> str:
    if not app.signing_secret:
        return first_value(headers, "X-User-Email", "X-OpenWebUI-User-Email")
    try:
        claims = jwt.decode(
            headers.get("X-OpenWebUI-User-Jwt", ""),
            app.signing_secret,
            algorithms=["HS256"],
            issuer="open-webui",
            leeway=CLOCK_SKEW,
            options={"require": ["exp", "email"]},
        )
    except jwt.PyJWTError:
        return ""
    return str(claims["email"])
