"""Makes deleted content leave the database's files, and not only its tables."""

import logging
import time
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.apps import apps
from django.db import DatabaseError, OperationalError, connection, models, transaction
from django.utils import timezone

from accounts.models import Installation
from accounts.wrapping import WrappedField

CHECKPOINT_SECONDS = 3  # writers wait for as long as a checkpoint does
LARGEST_REWRITE = 64 * 1024 * 1024  # bytes of a PostgreSQL table, which is locked while it is rewritten
log = logging.getLogger(__name__)


def scrub_after_commit() -> None:
    """Call after deleting content."""
    transaction.on_commit(_empty_log if connection.vendor == "sqlite" else _note_deletion, robust=True)


def scrub() -> None:
    """The worker's round. It also finishes what a crash or a long reader has kept a deletion from doing."""
    if connection.vendor == "sqlite":
        _empty_log()
    elif (deleted_at := Installation.current().deleted_at) and not has_transaction_from(deleted_at):
        try:
            _rewrite_tables()
        except OperationalError as error:
            log.warning("Deleted rows stay until the next round (%s).", type(error.__cause__).__name__)
        else:
            Installation.objects.filter(deleted_at=deleted_at).update(deleted_at=None)


def has_transaction_from(moment: datetime) -> bool:
    """Whether PostgreSQL has a transaction open that began before this moment."""
    if connection.vendor != "postgresql":
        return False
    others = "datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
    age: timedelta = timezone.now() - moment  # an age, since the database's clock may differ from this one
    return bool(_ask(f"SELECT 1 FROM pg_stat_activity WHERE {others} AND xact_start < now() - %s", age))


def _empty_log() -> None:
    """SQLite overwrites deleted rows, but its write-ahead log keeps the old pages."""
    usual = _ask("PRAGMA busy_timeout")[0][0]
    deadline = time.monotonic() + CHECKPOINT_SECONDS
    _ask(f"PRAGMA busy_timeout={CHECKPOINT_SECONDS * 1000}")
    try:
        # While another connection makes a checkpoint, this says "busy" without waiting.
        while _ask("PRAGMA wal_checkpoint(TRUNCATE)")[0][0] and time.monotonic() < deadline:
            time.sleep(0.005)
    finally:
        _ask(f"PRAGMA busy_timeout={usual}")


def _note_deletion() -> None:
    Installation.objects.update(deleted_at=timezone.now())


def _rewrite_tables() -> None:
    """A plain VACUUM frees the space of dead rows without overwriting it. Only a new file is free of them."""
    _ask("SET lock_timeout = '200ms'")  # requests queue behind a lock that is waited for
    try:
        for model in apps.get_models():
            if any(isinstance(field, models.BinaryField | WrappedField) for field in model._meta.fields):
                table = model._meta.db_table
                is_small = _ask("SELECT pg_total_relation_size(%s)", table)[0][0] <= LARGEST_REWRITE
                _ask(f"VACUUM {'FULL' if is_small else ''} {connection.ops.quote_name(table)}")
    finally:
        _ask("RESET lock_timeout")
    with suppress(DatabaseError):  # these take rights that the owner need not grant
        _ask("SELECT pg_switch_wal()")
        _ask("CHECKPOINT")


def _ask(sql: str, *values: Any) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else []
