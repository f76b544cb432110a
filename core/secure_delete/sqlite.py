"""Secure deletion on SQLite.

With `secure_delete` on, SQLite overwrites a deleted row and every page that it frees. Two kinds of copy remain: old
pages in the write-ahead log, and the copy that it can leave in the unused part of a page when it moves a row.
"""

import time

from django.db import transaction

from core.sql import query

CHECKPOINT_SECONDS = 3  # writers wait for as long as a checkpoint does
BYTES_A_ROW = 150  # for its short columns and its entries in the indexes


def fits(table: str, limit: int) -> bool:
    """Whether the table takes about this many bytes at most."""
    if query("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0] <= limit:
        return True
    blobs = [name for (name,) in query("SELECT name FROM pragma_table_info(%s) WHERE upper(type) = 'BLOB'", table)]
    size = " + ".join([str(BYTES_A_ROW), *(f'length("{name}")' for name in blobs)])
    rows = f'SELECT {size} AS size FROM "{table}" LIMIT {limit // BYTES_A_ROW + 1}'
    return query(f"SELECT total(size) FROM ({rows})")[0][0] <= limit


def rewrite(table: str) -> None:
    """Empty the table and fill it again. With foreign keys off, emptying frees all of its pages at once."""
    query("PRAGMA temp_store=FILE")  # a nameless file, or the whole table would be held in memory
    query("PRAGMA foreign_keys=OFF")
    try:
        with transaction.atomic():
            query(f'CREATE TEMP TABLE rewritten AS SELECT * FROM "{table}"')
            query(f'DELETE FROM "{table}"')
            query(f'INSERT INTO "{table}" SELECT * FROM temp.rewritten')
            query("DROP TABLE temp.rewritten")
    finally:
        query("PRAGMA foreign_keys=ON")
        query("PRAGMA temp_store=MEMORY")


def empty_log() -> None:
    usual = query("PRAGMA busy_timeout")[0][0]
    deadline = time.monotonic() + CHECKPOINT_SECONDS
    query(f"PRAGMA busy_timeout={CHECKPOINT_SECONDS * 1000}")
    try:
        # While another connection makes a checkpoint, this says "busy" without waiting.
        while query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0] and time.monotonic() < deadline:
            time.sleep(0.005)
    finally:
        query(f"PRAGMA busy_timeout={usual}")
