"""Names the cause of an error from a disk or a database.

SQLite reports a full disk as "disk I/O error" and a read-only folder as "unable to open database file", so the cause is
found by writing to the folder.
"""

import errno
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
from django.conf import settings
from django.core.management import CommandError
from django.db import Error as DatabaseFailure

from ops.findings import Finding, Severity

STORAGE_ERRORS = (OSError, sqlite3.Error, DatabaseFailure)
PROBE_BYTES = 128 * 1024  # SQLite needs about this much to open a database and commit to it.
FULL = ("the disk is full", "Free some space")
CAUSES = {
    errno.ENOSPC: FULL,
    errno.EDQUOT: ("the disk quota is used up", "Free some space"),
    errno.EROFS: ("the folder is read-only", "Make it writable"),
    errno.EACCES: ("the folder is read-only for this user", "Correct its owner or its permissions"),
    errno.ENOENT: ("there is no such folder", "Create it"),
}


def sqlite_path() -> Path:
    """Return where the data folder keeps its SQLite database, whether or not that is in use."""
    return settings.HOME / "remembrancer.sqlite3"


@contextmanager
def explained(folder: Path | None = None, database: Path | None = None) -> Iterator[None]:
    """Turn a storage error into a CommandError, for a block that writes to `folder` and reads `database`."""
    try:
        yield
    except STORAGE_ERRORS as error:
        raise CommandError(str(diagnose(error, folder, database))) from None


def diagnose(error: BaseException, folder: Path | None = None, database: Path | None = None) -> Finding:
    folder, database = folder or settings.HOME, database or sqlite_path()
    cause = (error.__cause__ or error) if isinstance(error, DatabaseFailure) else error
    message = str(cause).partition("\n")[0].rstrip(".")
    if isinstance(cause, psycopg.errors.DiskFull):
        return Finding(Severity.FAULT, "PostgreSQL's disk is full.", "Free some space there.")
    if isinstance(cause, psycopg.Error):
        if isinstance(cause, psycopg.errors.DataCorrupted | psycopg.errors.IndexCorrupted):
            return damaged("The PostgreSQL database", message)
        fix = "Check that PostgreSQL is running, and check DATABASE_URL."
        return Finding(Severity.FAULT, f"Cannot use the database: {message}.", fix)
    if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT):
        return _cannot_write(folder, *CAUSES[cause.errno])
    match sqlite_code(cause):
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return damaged(database, message)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return Finding(Severity.FAULT, f"Another program has locked {database}.", "End it, or wait, and try again.")
        case sqlite3.SQLITE_FULL:
            return _cannot_write(folder, *FULL)
    places = folder if database.parent == folder else f"{database} and {folder}"
    return probe(folder) or Finding(
        Severity.FAULT, f"Cannot use the files: {message}.", f"Check the disk, the owner and the mode of {places}."
    )


def damaged(database: Path | str, detail: str) -> Finding:
    fix = "Restore an earlier backup into an empty installation with `remembrancer restore`."
    return Finding(Severity.FAULT, f"{database} is damaged ({detail}).", fix)


def probe(folder: Path) -> Finding | None:
    """Return the reason why nothing can be written to the folder, if there is one."""
    existing = next(path for path in (folder, *folder.parents) if path.exists()) if folder == settings.HOME else folder
    try:
        with tempfile.TemporaryFile(dir=existing) as file:
            file.write(bytes(PROBE_BYTES))
    except OSError as error:
        return _cannot_write(folder, *CAUSES.get(error.errno or 0, (str(error.strerror), "Correct that")))
    return None


def sqlite_code(error: BaseException) -> int:
    """Return SQLite's primary result code, or 0 for an error from elsewhere."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _cannot_write(folder: Path, cause: str, fix: str) -> Finding:
    other = "move the data folder and set REMEMBRANCER_HOME" if folder == settings.HOME else "choose another folder"
    return Finding(Severity.FAULT, f"Cannot write to {folder}: {cause}.", f"{fix}, or {other}.")
