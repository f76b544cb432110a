"""Makes deleted content leave the database's files, and not only its tables."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.apps import apps
from django.db import DatabaseError, OperationalError, connection, models, transaction
from django.utils import timezone

from accounts.models import Installation
from accounts.wrapping import WrappedField

MEGABYTE = 1024 * 1024
CHECKPOINT_SECONDS = 3  # writers wait for as long as a checkpoint does
# Writers also wait while something is rewritten, so these are the largest that are.
LARGEST_AT_ONCE = 32 * MEGABYTE  # SQLite file, in an erasure's own request
LARGEST_FILE = 512 * MEGABYTE  # SQLite file, by the worker
LARGEST_TABLE = 64 * MEGABYTE  # on PostgreSQL
REST = 100  # times as long as its last rewrite of a SQLite file took, before the worker begins another
log = logging.getLogger(__name__)

_rests_until = 0.0


def scrub_after_commit(erasure: bool = False) -> None:
    """Call after deleting content. For an `erasure`, the request waits for as much as can be done at once."""
    if connection.vendor == "sqlite":
        _note_deletion()
        transaction.on_commit(_after_erasure if erasure else _empty_log, robust=True)
    else:
        transaction.on_commit(_note_deletion, robust=True)  # later, or all deletions would queue for this one row


def scrub() -> None:
    """The worker's round. It also finishes what a crash or a long reader has kept a deletion from doing."""
    global _rests_until
    if connection.vendor != "sqlite":
        _if_deleted(_rewrite_tables)
        return
    start = time.monotonic()
    if start >= _rests_until and _file_size() <= LARGEST_FILE:
        _if_deleted(_rewrite_file)
        _rests_until = start + REST * (time.monotonic() - start)
    _empty_log()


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


def _after_erasure() -> None:
    if _file_size() <= LARGEST_AT_ONCE:
        _if_deleted(_rewrite_file)
    _empty_log()


def _note_deletion() -> None:
    Installation.objects.update(deleted_at=timezone.now())


def _if_deleted(rewrite: Callable[[], None]) -> None:
    deleted_at = Installation.current().deleted_at
    if deleted_at and not has_transaction_from(deleted_at):
        try:
            rewrite()
        except OperationalError as error:
            log.warning("Traces of deleted rows stay until the next round (%s).", type(error.__cause__).__name__)
        else:
            Installation.objects.filter(deleted_at=deleted_at).update(deleted_at=None)


def _file_size() -> int:
    return _ask("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]


def _rewrite_file() -> None:
    """When SQLite moves a row it can leave a copy in the unused part of a page, where no deletion reaches."""
    _ask("PRAGMA temp_store=FILE")  # or the whole database would be held in memory
    try:
        _ask("VACUUM")
    finally:
        _ask("PRAGMA temp_store=MEMORY")


def _rewrite_tables() -> None:
    """A plain VACUUM frees the space of dead rows without overwriting it. Only a new file is free of them."""
    _ask("SET lock_timeout = '200ms'")  # requests queue behind a lock that is waited for
    try:
        for model in apps.get_models():
            if any(isinstance(field, models.BinaryField | WrappedField) for field in model._meta.fields):
                table = model._meta.db_table
                is_small = _ask("SELECT pg_total_relation_size(%s)", table)[0][0] <= LARGEST_TABLE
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
