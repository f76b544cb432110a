"""Finds whose share of the server a request uses, before its body is read. This grants nothing: views authenticate."""

import hashlib
from contextlib import suppress
from typing import Any

from cachetools import TTLCache
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import parse_cookie
from django.http.request import HttpHeaders

from accounts import shared_apps, tokens
from accounts.sessions import SessionStore
from core import request_state
from core.exceptions import STORAGE_FAILURES, Refusal
from core.threads import ThreadPool, on_thread
from gateway import authentication

NAMING_HEADERS = ("AUTHORIZATION", "COOKIE", "X_USER_EMAIL", "X_OPENWEBUI_USER_EMAIL", "X_OPENWEBUI_USER_JWT")

_pool = ThreadPool("callers", 2, per_person=1)
_known: TTLCache[bytes, str] = TTLCache(20_000, 3600)


async def identify(environ: dict[str, Any]) -> str:
    """A person's id, however many tokens and sessions they have. A guest is known by their network address."""
    guest = f"guest {environ['REMOTE_ADDR']}"
    credentials = [environ.get(f"HTTP_{name}", "") for name in NAMING_HEADERS]
    if not any(credentials[:2]):
        return guest
    key = hashlib.sha256("\n".join(credentials).encode()).digest()
    if (person := _known.get(key)) is None:
        request_state.begin(guest)
        if person := await on_thread(_look_up, HttpHeaders(environ), pool=_pool):
            _known[key] = person
    return person or guest


def _look_up(headers: Any) -> str | None:
    with suppress(Refusal, *STORAGE_FAILURES):
        if not (secret := tokens.bearer(headers.get("Authorization", ""))):
            session = parse_cookie(headers.get("Cookie", "")).get(settings.SESSION_COOKIE_NAME)
            return session and SessionStore(session).get(SESSION_KEY)
        if app := shared_apps.authenticate(secret):
            return authentication.through_app(app, headers).name
        if actor := tokens.authenticate(secret):
            return str(actor.person.pk)
    return None
