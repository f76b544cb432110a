"""Plain SQL, for the places where the ORM takes longer to build a statement than the database takes to run it.

Those are the few lookups and writes of every turn, and the writes of many rows under a lock.
"""

from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from functools import cache, partial
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.utils import timezone

from core.damaged_rows import CONVERSION_ERRORS
from core.exceptions import Unreadable

Row = TypeVar("Row", bound=models.Model)
Fields = Sequence[models.Field]


def query(sql: str, *values: Any) -> list[tuple]:
    """Run any statement, and return its rows if it has some."""
    with _database().cursor() as cursor:
        cursor.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else []


def find_row(model: type[Row], *, for_update: bool = False, defer: tuple[str, ...] = (), **equal: Any) -> Row | None:
    """Like `model.objects.filter(**equal).first()`, for columns that are unique together."""
    database, where = _database(), _fields(model, tuple(equal))
    sql, names, converters = _select(model, where, defer, database.vendor)
    if for_update and database.vendor == "postgresql":  # SQLite needs no row lock, because it has one writer at a time.
        sql += " FOR UPDATE"
    try:
        with database.cursor() as cursor:
            cursor.execute(
                sql,
                [field.get_db_prep_value(value, database) for field, value in zip(where, equal.values(), strict=True)],
            )
            if (found := cursor.fetchone()) is None:
                return None
        values = list(found)
        for place, convert in converters:
            if values[place] is not None:
                values[place] = convert(values[place])
    except (*CONVERSION_ERRORS, ValidationError):
        raise Unreadable(f"A row of {model.__name__} is damaged.") from None
    return model.from_db(DEFAULT_DB_ALIAS, names, values)


def get_row(model: type[Row], pk: Any) -> Row:
    """Like `model.objects.get(pk=pk)`."""
    if (row := find_row(model, pk=pk)) is None:
        raise model.DoesNotExist  # type: ignore[attr-defined]
    return row


def update_row(model: type[models.Model], pk: Any, **values: Any) -> bool:
    """Like `model.objects.filter(pk=pk).update(**values)`. Returns whether there was such a row."""
    fields = _fields(model, (*values, "pk"))
    return bool(_write(_update(model, fields), fields, [[*values.values(), pk]]))


def update_rows(rows: Sequence[models.Model]) -> None:
    """Like `save(force_update=True)` on each."""
    if rows:
        fields = (*_all_but_key(rows[0]), rows[0]._meta.pk)
        _write(_update(type(rows[0]), fields), fields, _values(rows, fields))


def insert_rows(rows: Sequence[models.Model]) -> None:
    """Like `bulk_create`, but it does not set a database-generated primary key on the objects."""
    if rows:
        meta = rows[0]._meta
        fields = _all_but_key(rows[0]) if rows[0].pk is None else meta.concrete_fields
        sql = f'INSERT INTO "{meta.db_table}" ({_columns(fields)}) VALUES ({", ".join(["%s"] * len(fields))})'
        _write(sql, fields, _values(rows, fields))


def _database() -> Any:
    """Return the connection itself. Django's `connection` proxy would look it up again for each attribute."""
    return connections[DEFAULT_DB_ALIAS]


def _write(sql: str, fields: Fields, rows: list[list[Any]]) -> int:
    database = _database()
    stored = [
        [field.get_db_prep_save(value, database) for field, value in zip(fields, row, strict=True)] for row in rows
    ]
    with database.cursor() as cursor:
        if len(stored) == 1:
            cursor.execute(sql, stored[0])
        else:
            cursor.executemany(sql, stored)
        return cursor.rowcount


def _values(rows: Sequence[models.Model], fields: Fields) -> list[list[Any]]:
    return [[getattr(row, field.attname) for field in fields] for row in rows]


def _all_but_key(row: models.Model) -> Fields:
    return [field for field in row._meta.concrete_fields if not field.primary_key]


def _columns(fields: Fields, after: str = "", between: str = ", ") -> str:
    return between.join(f'"{field.column}"{after}' for field in fields)


def _update(model: type[models.Model], fields: Fields) -> str:
    """Build an UPDATE statement. The last field selects the row."""
    return (
        f'UPDATE "{model._meta.db_table}" SET {_columns(fields[:-1], " = %s")} WHERE {_columns(fields[-1:], " = %s")}'
    )


@cache
def _fields(model: type[models.Model], names: tuple[str, ...]) -> tuple[models.Field, ...]:
    by_name = {field.name: field for field in model._meta.concrete_fields} | {"pk": model._meta.pk}
    return tuple(by_name[name] for name in names)


@cache
def _select(model: type[models.Model], where: Fields, defer: tuple[str, ...], vendor: str) -> tuple[str, list, list]:
    """Return the statement, the names of its columns, and a converter for each position that needs one."""
    fields = [field for field in model._meta.concrete_fields if field.name not in defer]
    # The plus sign makes SQLite return a date as the text that it stores.
    as_text = [vendor == "sqlite" and isinstance(field, models.DateField) for field in fields]
    columns = ", ".join(f'{"+" * is_text}"{field.column}"' for field, is_text in zip(fields, as_text, strict=True))
    sql = f'SELECT {columns} FROM "{model._meta.db_table}" WHERE {_columns(where, " = %s", " AND ")}'
    converters = [(place, convert) for place, field in enumerate(fields) if (convert := _converter(field, vendor))]
    return sql, [field.attname for field in fields], converters


def _converter(field: Any, vendor: str) -> Callable[[Any], Any] | None:
    """SQLite returns ids and dates as text, and booleans as numbers."""
    if hasattr(field, "from_db_value"):
        return lambda value: field.from_db_value(value, None, _database())
    if vendor != "sqlite":
        return None
    if isinstance(field, models.DateField):
        return partial(_date, field)
    return field.to_python if isinstance(field, models.UUIDField | models.BooleanField | models.ForeignKey) else None


def _date(field: models.DateField, text: Any) -> date:
    """A damaged date reads as now, as `doctor` would repair it. It must not lock anyone out or stop the server."""
    try:
        moment = datetime.fromisoformat(text).replace(tzinfo=UTC)
    except (ValueError, TypeError):
        moment = timezone.now()
    return moment if isinstance(field, models.DateTimeField) else moment.date()
