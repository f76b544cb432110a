"""Reads a query's rows and skips the damaged ones."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import DateTimeField, Model, QuerySet

Row = TypeVar("Row")

# SQLite stores any text in any column, and Django raises these when it converts one that is not a date or an id.
CONVERSION_ERRORS = (ValueError, TypeError, AttributeError, OverflowError)
BATCH = 256

log = logging.getLogger(__name__)


def readable(
    rows: QuerySet[Any, Row], limit: int | None = None, on_damage: Callable[[Any], None] | None = None
) -> list[Row]:
    """Return the first `limit` readable rows. `on_damage` gets the primary key of each damaged row."""

    def read(keys: list[Any]) -> list[Row]:
        try:
            return _checked(rows.filter(pk__in=keys))
        except CONVERSION_ERRORS:
            if len(keys) > 1:
                return read(keys[: len(keys) // 2]) + read(keys[len(keys) // 2 :])
        log.error("Row %s of %s is damaged, and is left out. Run `remembrancer doctor`.", keys[0], rows.model.__name__)
        if on_damage:
            on_damage(keys[0])
        return []

    try:
        return _checked(rows.all()[:limit])
    except CONVERSION_ERRORS:
        keys, found = list(rows.values_list("pk", flat=True)), []
    for start in range(0, len(keys), BATCH):
        found += read(keys[start : start + BATCH])
        if limit and len(found) >= limit:
            break
    return found[:limit]


def _checked(rows: QuerySet[Any, Row]) -> list[Row]:
    """Evaluate the query, and raise if a required date is None, which is how Django reads a malformed date."""
    found, fields = list(rows), rows.model._meta.concrete_fields
    dates = [field.attname for field in fields if isinstance(field, DateTimeField) and not field.null]
    if any(isinstance(row, Model) and vars(row).get(name, name) is None for row in found for name in dates):
        raise ValueError
    return found
