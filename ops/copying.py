"""Copies every row of every model from one database to another. Encrypted values are copied as they are stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from core.fields import WrappedField, as_stored
from core.sql import query
from ops.sqlite_files import as_default

BATCH = 500


def copy(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Replace the target's rows with the source's, in one transaction. Both databases must be migrated."""
    everything = apps.get_models(include_auto_created=True)
    with as_default(target), transaction.atomic(), target.cursor() as cursor, as_default(source), consistent_read():
        for sql in target.ops.sql_flush(no_style(), [model._meta.db_table for model in everything]):
            cursor.execute(sql)
        for model in everything:  # The order does not matter, since foreign keys are checked at the commit.
            rows = _rows(model, target)
            columns = [target.ops.quote_name(field.column) for field in model._meta.concrete_fields]
            table = target.ops.quote_name(model._meta.db_table)
            insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
            while batch := list(islice(rows, BATCH)):
                cursor.executemany(insert, batch)
        for sql in target.ops.sequence_reset_sql(no_style(), everything):
            cursor.execute(sql)


@contextmanager
def consistent_read() -> Iterator[None]:
    """Make every query in the block see the database as it was at one moment, without holding up writers."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic():
            query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        query("SAVEPOINT reading")  # `atomic` would take the write lock.
        try:
            yield
        finally:
            connection.rollback()


def _rows(model: type[models.Model], target: BaseDatabaseWrapper) -> Iterator[list]:
    fields = model._meta.concrete_fields
    # PostgreSQL can hold dates that Python cannot, such as "infinity", so its dates are read as text.
    text_types = (WrappedField, models.DateField) if connection.vendor == "postgresql" else (WrappedField,)
    columns = [as_stored(field.name) if isinstance(field, text_types) else field.attname for field in fields]
    for row in model._base_manager.order_by().values_list(*columns).iterator(BATCH):
        yield [_prepare(field, value, target) for field, value in zip(fields, row, strict=True)]


def _prepare(field: models.Field, value: Any, target: BaseDatabaseWrapper) -> Any:
    try:
        return value if isinstance(field, WrappedField) else field.get_db_prep_save(value, target)
    except ValidationError:
        return value  # The check of the copy names this date.
