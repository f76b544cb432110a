"""Secure deletion on PostgreSQL.

A deleted row stays in its table's file, in the write-ahead log, and in the samples that ANALYZE keeps of each column.
"""

import time
from contextlib import suppress
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, DatabaseError, OperationalError, connection, transaction

from core.models import DeletionReason, PendingRewrite
from core.sql import query

STATISTICS = "pg_statistic"
WAIT_SECONDS = 3  # for older transactions


def fits(table: str, limit: int) -> bool:
    return query("SELECT pg_total_relation_size(%s)", table)[0][0] <= limit


def rewrite(table: str) -> None:
    """A plain VACUUM frees the space of dead rows without overwriting it. Only a new file is free of them."""
    if not wait_for_older_transactions(WAIT_SECONDS):
        raise OperationalError from TimeoutError()  # the new file would keep the rows that they can still see
    query("SET lock_timeout = '200ms'")  # requests queue behind a lock that is waited for
    try:
        query(f"VACUUM FULL {connection.ops.quote_name(table)}")
    finally:
        query("RESET lock_timeout")


def wait_for_older_transactions(seconds: float) -> bool:
    """Returns whether every transaction and snapshot from before this call has ended."""
    now, deadline = query("SELECT pg_current_xact_id()::text")[0][0], time.monotonic() + seconds
    while query(
        """SELECT 1 WHERE pg_snapshot_xmin(pg_current_snapshot()) < %s::xid8 OR EXISTS (
            SELECT FROM pg_stat_activity
            WHERE datname = current_database() AND usesysid IS NOT NULL AND age(backend_xmin) > age(%s::xid8::xid)
        )""",
        now,
        now,
    ):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def empty_log(overwrite: bool) -> None:
    """End the log files that hold deleted rows.

    Unless `wal_recycle` is off, PostgreSQL keeps such a file, contents and all, to write over later. With `overwrite`,
    the log is moved through each of them, which fills it with zeros.
    """
    with suppress(DatabaseError):  # these take rights that `lacks_log_rights` asks for
        query("SELECT pg_switch_wal()")
        query("CHECKPOINT")
        if overwrite and query("SHOW wal_recycle")[0][0] == "on":
            kept = "SELECT count(*) FROM pg_ls_waldir() WHERE length(name) = 24 AND name >= pg_walfile_name(%s)"
            for _ in range(query(kept % "pg_current_wal_insert_lsn()")[0][0]):
                query("SELECT pg_current_xact_id()")  # a file with nothing in it is not ended
                query("SELECT pg_switch_wal()")


def lacks_log_rights() -> bool:
    """Whether this role may not do all that `empty_log` does."""
    return not query(
        """SELECT has_function_privilege('pg_switch_wal()', 'EXECUTE')
            AND has_function_privilege('pg_ls_waldir()', 'EXECUTE')
            AND EXISTS (
                SELECT FROM pg_roles
                WHERE (rolname = current_user AND rolsuper)
                    OR (rolname = 'pg_checkpoint' AND pg_has_role(oid, 'USAGE'))
            )"""
    )[0][0]


def stop_sampling(using: str, **_: Any) -> None:
    """Receives `post_migrate`. Keeps ANALYZE from copying texts, keys and ciphertexts, and removes its old copies."""
    if using != DEFAULT_DB_ALIAS or connection.vendor != "postgresql":
        return
    if PendingRewrite._meta.db_table not in connection.introspection.table_names():
        return  # the database has been migrated only part of the way
    columns = query(
        """SELECT relname, attname, format_type(atttypid, atttypmod)
        FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
        WHERE relname = ANY(%s) AND pg_table_is_visible(attrelid) AND attnum > 0 AND attstattarget IS DISTINCT FROM 0
            AND atttypid = ANY('{bytea,text,varchar,jsonb}'::regtype[])""",
        [model._meta.db_table for model in apps.get_models()],
    )
    with transaction.atomic():
        for table, column, kind in columns:
            query(f'ALTER TABLE "{table}" ALTER "{column}" SET STATISTICS 0')
            # Giving a column its own type again deletes its statistics, and takes no superuser.
            query(f'ALTER TABLE "{table}" ALTER "{column}" TYPE {kind}')
        if columns:
            PendingRewrite.objects.create(table=STATISTICS, reason=DeletionReason.ERASURE)
