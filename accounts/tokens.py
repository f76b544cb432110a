"""API tokens. Only a hash of each is stored."""

import hashlib
import secrets
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import DatabaseError
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Person, Token
from core.exceptions import NotFound
from core.sql import find_row

PREFIX = "rmb_"


def digest(secret: str) -> str:
    # The secrets are 256 random bits, so a slow or keyed hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(
    person: Person, name: str, scope: str = Token.Scope.FULL, project_id: UUID | None = None, **fields: Any
) -> str:
    """Make a token and return its secret, which cannot be shown again."""
    secret = PREFIX + secrets.token_urlsafe(32)
    token = Token(person=person, digest=digest(secret), scope=scope, project_id=project_id, **fields)
    token.name = name
    token.save(force_insert=True)
    return secret


def revoke(person: Person, token_id: UUID) -> None:
    if not person.tokens.filter(pk=token_id).delete()[0]:
        raise NotFound("token")


def bearer(authorization: str) -> str:
    """Return the secret in an Authorization header, or an empty string."""
    scheme, _, secret = authorization.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def authenticate(secret: str) -> Actor | None:
    token = find_row(Token, digest=digest(secret))
    person = token and find_row(Person, pk=token.person_id)
    if not (token and person and person.is_active):
        return None
    token.person = person
    return use(token)


def use(token: Token) -> Actor:
    today = timezone.now().date()
    if token.last_used_on != today:
        with suppress(DatabaseError):  # A full disk must not block reads.
            Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return Actor(token.person, token)
