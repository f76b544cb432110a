"""Logs that hold nothing that anyone wrote, as lines of text or of JSON."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseFailure

from core.exceptions import Unreadable

# The messages of these hold no text of a person's: the database only ever sees it sealed.
CONTENT_FREE = (DatabaseFailure, OSError, Unreadable)
# Other libraries may quote a request in a message, so theirs are replaced by where in the code they were logged.
TRUSTED = (*settings.PRODUCT_APPS, "config", "language", "celery", "kombu", "uvicorn")


def route_of(request: Any) -> str:
    """The pattern that a request's path fitted. The path itself can hold a secret, or words."""
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "other"


def describe(record: logging.LogRecord) -> dict[str, Any]:
    """What is safe to keep of a record. `extra={"fields": {...}}` adds to it."""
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
