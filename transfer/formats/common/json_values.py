"""Reads values from other programs' files, where any field can be missing or of the wrong type."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from language.tidy import tidy

_EPOCH = re.compile(r"\d{9,19}(?:\.\d+)?")
_DAY = re.compile(r"(\d{4}-\d\d)(-\d\d)?")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_EARLIEST = datetime(1971, 1, 1, tzinfo=UTC)  # programs write an earlier date to mean "unknown"
_READ_OF_LABEL = 10_000  # this many characters are tidied before a label is cut to its length


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    return _UNSTORABLE.sub("", value) if isinstance(value, str) else ""


def as_label(value: Any, length: int = 100) -> str:
    """Return the value as one short line, such as a title, a project's name or a user's id."""
    return tidy(as_text(value)[:_READ_OF_LABEL])[:length].strip()


def has_text(record: dict[str, Any], key: str) -> bool:
    return key in record and isinstance(record[key], str | None)


def first_time(*values: Any) -> datetime | None:
    """Return the first value that is a time, in ISO 8601 or counted from 1970. A time in the future becomes now."""
    for value in values:
        try:
            found = _parsed(value)
        except (ValueError, ArithmeticError, OSError):
            continue
        if found and found >= _EARLIEST:
            return min(found, datetime.now(UTC))
    return None


def date_fields(*values: Any) -> dict[str, Any]:
    """Return an entry's fields, dated by the first value that is a time."""
    return {"created_at": found} if (found := first_time(*values)) else {}


def record_date_fields(record: dict[str, Any]) -> dict[str, Any]:
    return date_fields(*map(record.get, ("created_at", "createdAt", "updated_at", "updatedAt")))


def _parsed(value: Any) -> datetime | None:
    if isinstance(value, int | float | Decimal) or _EPOCH.fullmatch(as_text(value)):
        count = float(value)
        seconds = next((count / unit for unit in (1, 1e3, 1e6, 1e9) if count / unit < 1e11), 0)
        return datetime.fromtimestamp(seconds, UTC)
    if not (text := as_text(value).strip()):
        return None
    if day := _DAY.fullmatch(text):  # noon falls on the same day in nearly every time zone
        text = f"{day[1]}{day[2] or '-01'}T12:00"
    found = datetime.fromisoformat(text)
    return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
