"""Formats logs as text or JSON, without any user content."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseFailure

from core.exceptions import Unreadable

# These errors' messages contain no user text, because the database only ever sees it encrypted.
CONTENT_FREE = (DatabaseFailure, OSError, Unreadable)
# Other libraries may quote a request, so their messages are replaced by the file and line that logged them.
TRUSTED = (*settings.PRODUCT_APPS, "config", "language", "celery", "kombu", "uvicorn")


def route_of(request: Any) -> str:
    """Return the URL pattern that the request matched. The path itself can contain a secret or user text."""
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "other"


def describe(record: logging.LogRecord) -> dict[str, Any]:
    """Return the parts of a record that are safe to log. `extra={"fields": {...}}` adds to them."""
    if record.name.partition(".")[0] in TRUSTED:
        message = record.getMessage()
    elif hasattr(record, "status_code"):
        message = f"Answered {record.status_code} at {route_of(getattr(record, 'request', None))}."
    else:
        message = f"Logged at {record.filename}, line {record.lineno}."
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "process": record.process,
        "message": message,
        **getattr(record, "fields", {}),
    }
    if record.exc_info and (error := record.exc_info[1]):
        # PostgreSQL's later lines quote the row at fault.
        said = f": {error}".partition("\n")[0] if isinstance(error, CONTENT_FREE) else ""
        entry["error"] = type(error).__name__ + said
        entry["traceback"] = "".join(traceback.format_tb(record.exc_info[2]))
    return entry


class JSONFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(describe(record), default=str)


class ContentFreeFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = describe(record)
        fields = "".join(f" {name}={value}" for name, value in getattr(record, "fields", {}).items())
        line = "{time} {level} {logger}: {message}".format(**entry) + fields
        return f"{line}\n{entry['traceback']}{entry['error']}" if "error" in entry else line
