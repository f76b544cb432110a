"""Plain SQL, for the places where the ORM takes longer to build a statement than the database takes to run it."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

from core.damaged_rows import CONVERSION_ERRORS
from core.exceptions import Unreadable

Row = TypeVar("Row", bound=Model)


def find_row(model: type[Row], *, for_update: bool = False, defer: tuple[str, ...] = (), **equal: Any) -> Row | None:
    """Like `model.objects.filter(**equal).first()`, for columns that are unique together."""
    sql, fields = _select(model, tuple(equal), defer, for_update)
    values = [field.get_db_prep_value(value, connection) for field, value in zip(fields, equal.values(), strict=True)]
    try:
        return next(iter(model._default_manager.raw(sql, values)), None)
    except CONVERSION_ERRORS:
        raise Unreadable(f"A row of {model.__name__} is damaged.") from None


def get_row(model: type[Row], pk: Any) -> Row:
    """Like `model.objects.get(pk=pk)`."""
    if (row := find_row(model, pk=pk)) is None:
        raise model.DoesNotExist  # type: ignore[attr-defined]
    return row


def insert_rows(rows: Sequence[Model]) -> None:
    """Like `bulk_create`, which would hold the lock twice as long. Rows do not learn a key that the database picks."""
    if rows:
        meta = rows[0]._meta
        fields = [field for field in meta.concrete_fields if not (field.primary_key and rows[0].pk is None)]
        columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
        _run_for_each(f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({marks})', rows, fields)


def update_rows(rows: Sequence[Model]) -> None:
    """Like `save(force_update=True)` on each."""
    if rows:
        meta = rows[0]._meta
        fields = [field for field in meta.concrete_fields if not field.primary_key]
        settings = ", ".join(f'"{field.column}" = %s' for field in fields)
        _run_for_each(
            f'UPDATE "{meta.db_table}" SET {settings} WHERE "{meta.pk.column}" = %s', rows, [*fields, meta.pk]
        )


def _run_for_each(sql: str, rows: Sequence[Model], fields: Sequence[Field]) -> None:
    database = connections[DEFAULT_DB_ALIAS]  # `connection` would look it up again for each value
    values = [[field.get_db_prep_save(getattr(row, field.attname), database) for field in fields] for row in rows]
    with database.cursor() as cursor:
        cursor.executemany(sql, values)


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
