from django.db import connection, transaction


def scrub_after_commit() -> None:
    """Call after deleting content. SQLite overwrites deleted rows, but its write-ahead log keeps the old pages."""
    transaction.on_commit(scrub, robust=True)


def scrub() -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
