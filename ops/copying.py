"""Copies every row of every model from one database to another, as it is stored: nothing is opened on the way."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import connections, models, transaction

from core.fields import WrappedField, as_stored

BATCH = 500


@contextmanager
def opened(path: Path) -> Iterator[str]:
    """The alias of a SQLite file, as a second database."""
    alias = "file"
    described = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections.settings[alias] = connections.configure_settings({"default": described})["default"]
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def copy(source: str, target: str) -> None:
    """Replace the target's rows, all or none, by those that the source has at one moment. Both must be migrated."""
    everything = apps.get_models(include_auto_created=True)
    reader, writer = connections[source], connections[target]
    with transaction.atomic(source), transaction.atomic(target), writer.cursor() as cursor:
        if reader.vendor == "postgresql":
            reader.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        for sql in writer.ops.sql_flush(no_style(), [model._meta.db_table for model in everything]):
            cursor.execute(sql)
        for model in everything:  # in any order, since references are checked at the commit
            rows = _rows(model, source, target)
            columns = [writer.ops.quote_name(field.column) for field in model._meta.concrete_fields]
            table = writer.ops.quote_name(model._meta.db_table)
            insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
            while batch := list(islice(rows, BATCH)):
                cursor.executemany(insert, batch)
        for sql in writer.ops.sequence_reset_sql(no_style(), everything):
            cursor.execute(sql)


def _rows(model: type[models.Model], source: str, target: str) -> Iterator[list]:
    fields, writer = model._meta.concrete_fields, connections[target]
    columns = [as_stored(f.name) if isinstance(f, WrappedField) else f.attname for f in fields]
    for row in model._base_manager.using(source).order_by().values_list(*columns).iterator(BATCH):
        yield [
            value if isinstance(field, WrappedField) else field.get_db_prep_save(value, writer)
            for field, value in zip(fields, row, strict=True)
        ]
