"""Plain SQL, for the places where the ORM takes longer to build a statement than the database takes to run it."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Field, Model

Row = TypeVar("Row", bound=Model)


def find_row(model: type[Row], *, for_update: bool = False, defer: tuple[str, ...] = (), **equal: Any) -> Row | None:
    """Like `model.objects.filter(**equal).first()`, for columns that are unique together."""
    sql, fields = _select(model, tuple(equal), defer, for_update)
    values = [field.get_db_prep_value(value, connection) for field, value in zip(fields, equal.values(), strict=True)]
    return next(iter(model._default_manager.raw(sql, values)), None)


def get_row(model: type[Row], pk: Any) -> Row:
    """Like `model.objects.get(pk=pk)`."""
    if (row := find_row(model, pk=pk)) is None:
        raise model.DoesNotExist  # type: ignore[attr-defined]
    return row


@cache
def _select(
    model: type[Model], names: tuple[str, ...], defer: tuple[str, ...], for_update: bool
) -> tuple[str, Sequence[Field]]:
    by_name = {field.name: field for field in model._meta.concrete_fields}
    columns = ", ".join(f'"{field.column}"' for name, field in by_name.items() if name not in defer)
    fields = [model._meta.pk if name == "pk" else by_name[name] for name in names]
    where = " AND ".join(f'"{field.column}" = %s' for field in fields)
    lock = " FOR UPDATE" if for_update and connection.vendor == "postgresql" else ""  # SQLite has one writer at a time
    return f'SELECT {columns} FROM "{model._meta.db_table}" WHERE {where}{lock}', fields


def query(sql: str, *values: Any) -> list[tuple]:
    """Run any statement, and return its rows if it has some."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else []
