"""Gives every API error one format: a code for programs and a sentence for people."""

import logging
import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.core.exceptions import SuspiciousOperation
from rest_framework import exceptions
from rest_framework.response import Response

from core.exceptions import STORAGE_FAILURES, Refusal

log = logging.getLogger(__name__)


def exception_handler(error: Exception, context: dict) -> Response | None:
    match error:
        case Refusal():
            return Response(error.as_dict(), error.status)
        case exceptions.ValidationError():
            return _error("invalid", faults(error), 400)
        case exceptions.Throttled():
            seconds = math.ceil(getattr(error, "wait", 0) or 1)
            detail = f"Too many calls this minute. Try again in {seconds} seconds."
            return _error("rate_limited", detail, 429, {"Retry-After": str(seconds)})
        case exceptions.NotAuthenticated() | exceptions.AuthenticationFailed():
            return _error("not_authenticated", str(error.detail), 401, {"WWW-Authenticate": "Bearer"})
        case exceptions.APIException():
            return _error(error.default_code, str(error.detail), error.status_code)
        case SuspiciousOperation():
            return _error("too_large", "The request has too many fields or files.", 400)
    if isinstance(error, STORAGE_FAILURES):
        log.error("Storage failed.", exc_info=error)
        return _error("unavailable", "Memory could not be read or written just now. Nothing was changed.", 503)
    return None


def faults(error: exceptions.ValidationError) -> str:
    return " ".join(islice(_faults(error.detail), 10))


def _error(code: str, detail: str, status: int, headers: dict[str, str] | None = None) -> Response:
    return Response({"code": code, "detail": detail}, status, headers=headers)


def _faults(detail: Any, path: str = "") -> Iterator[str]:
    """Yield each message, prefixed with the path of its field."""
    if isinstance(detail, str):
        yield f"{path}: {detail}" if path else detail
        return
    for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_field = name != "non_field_errors" and not (isinstance(detail, list) and isinstance(inner, str))
        yield from _faults(inner, f"{path}.{name}".lstrip(".") if is_field else path)
