"""Copies, opens and checks SQLite files."""

import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler

from core.sql import query
from ops.storage_faults import sqlite_code

LOCK_SECONDS = 30
COPY_ATTEMPTS = 3
# An integrity check gives these messages for damage that leaves the file's pages sound, and that can be repaired.
ABOUT_A_VALUE = re.compile(r"[\w-]+ value in |CHECK constraint failed")
ABOUT_AN_INDEX = re.compile(r"(?:row \d+ missing from|wrong # of entries in|non-unique entry in) index (\S+)")


def require_readable(path: Path) -> None:
    try:
        path.open("rb").close()
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None


def snapshot(source: Path, target: Path) -> None:
    """Copy a database as it is at one moment. Nothing is written beside it, so its folder may be read-only or full."""
    require_readable(source)
    source = source.resolve()
    for _ in range(COPY_ATTEMPTS):
        if _copy_through_sqlite(source, target) or _copy_files(source, target):
            with closing(sqlite3.connect(target)) as database:
                database.execute("PRAGMA journal_mode=DELETE")  # This moves the log into the file.
            return
    raise CommandError(f"{source} kept changing while it was copied. Try again.")


def _copy_through_sqlite(source: Path, target: Path) -> bool:
    """Copy a database that may be in use. Return False if SQLite cannot open it without writing."""
    if not (_beside(source, "-wal").exists() and _beside(source, "-shm").exists()):
        return False  # No process has it open, and SQLite would create both files and leave them there.
    try:
        reader = sqlite3.connect(f"{source.as_uri()}?mode=ro", uri=True, timeout=LOCK_SECONDS, isolation_level=None)
    except sqlite3.OperationalError:
        return False
    with closing(reader):
        try:
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM sqlite_master")  # `backup` would wait for this lock without a limit.
        except sqlite3.OperationalError as error:
            if sqlite_code(error) == sqlite3.SQLITE_BUSY:
                raise
            return False
        with closing(sqlite3.connect(target)) as writer:
            reader.backup(writer)
    return True


def _copy_files(source: Path, target: Path) -> bool:
    """Copy the file and its log, which can hold committed rows. Return False if either changed meanwhile."""
    suffixes = ("", "-wal", "-journal")

    def versions() -> dict[str, tuple[int, int]]:
        found = {suffix: path.stat() for suffix in suffixes if (path := _beside(source, suffix)).exists()}
        return {suffix: (status.st_size, status.st_mtime_ns) for suffix, status in found.items()}

    try:
        before = versions()
        for suffix in before:
            shutil.copyfile(_beside(source, suffix), _beside(target, suffix))
        if versions() == before:
            return True
    except FileNotFoundError:
        pass
    for suffix in suffixes:
        _beside(target, suffix).unlink(missing_ok=True)
    return False


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


@contextmanager
def opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """Yield a Django connection to a draft. It is not flushed, and it puts no temporary file on another disk."""
    options = {"init_command": "PRAGMA synchronous=OFF; PRAGMA temp_store=MEMORY"}
    described = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    with closing(ConnectionHandler({DEFAULT_DB_ALIAS: described})[DEFAULT_DB_ALIAS]) as database:
        yield database


@contextmanager
def as_default(database: BaseDatabaseWrapper) -> Iterator[None]:
    """Send this thread's queries to another database, so that the usual models and migrations work on it."""
    usual = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = database
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = usual


def damaged_page() -> str | None:
    """Return SQLite's description of the first fault in the default database's structure, if there is one."""
    for (message,) in query("PRAGMA quick_check"):
        if message != "ok" and not ABOUT_A_VALUE.match(message) and not ABOUT_AN_INDEX.match(message):
            return message.removeprefix("*** in database main ***\n").partition("\n")[0]
    return None


def damaged_indexes() -> set[str]:
    """Return the indexes that disagree with their tables, as they do when an indexed value is damaged."""
    return {
        found[1] for (message,) in query("PRAGMA integrity_check(10000)") if (found := ABOUT_AN_INDEX.match(message))
    }
