"""Values from other programs' files, where any field can be missing or of the wrong type."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

_EPOCH = re.compile(r"\d{9,19}(?:\.\d+)?")
_DAY = re.compile(r"(\d{4}-\d\d)(-\d\d)?")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_EARLIEST = datetime(1971, 1, 1, tzinfo=UTC)  # anything before is a stand-in for "unknown"


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: Any) -> str:
    return _UNSTORABLE.sub("", value) if isinstance(value, str) else ""


def moment(*values: Any) -> datetime | None:
    """The first value that is a time, in ISO 8601 or counted from 1970. A time in the future becomes now."""
    for value in values:
        try:
            found = _parsed(value)
        except (ValueError, ArithmeticError, OSError):
            continue
        if found and found >= _EARLIEST:
            return min(found, datetime.now(UTC))
    return None


def dated(*values: Any) -> dict[str, Any]:
    """An entry's fields, with the first of the values that is a time."""
    return {"created_at": found} if (found := moment(*values)) else {}


def _parsed(value: Any) -> datetime | None:
    if isinstance(value, int | float | Decimal) or _EPOCH.fullmatch(string(value)):
        count = float(value)
        seconds = next((count / unit for unit in (1, 1e3, 1e6, 1e9) if count / unit < 1e11), 0)
        return datetime.fromtimestamp(seconds, UTC)
    if not (text := string(value).strip()):
        return None
    if day := _DAY.fullmatch(text):  # noon falls on the same day in nearly every time zone
        text = f"{day[1]}{day[2] or '-01'}T12:00"
    found = datetime.fromisoformat(text)
    return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
