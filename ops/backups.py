"""A backup is one SQLite file without any key, whichever database it came from. It can be restored to either."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connection

from accounts.models import Person
from core import master_key
from core.key_files import StoredKey
from core.models import JobLease, KeyCheck
from ops import copying, startup

LEFT_OUT = [Session, JobLease]


def back_up(path: Path) -> None:
    if path.exists():
        raise CommandError(f"{path} is already there. Choose another name. Nothing was changed.")
    with _draft_in(path.parent) as draft:
        if connection.vendor == "sqlite":
            connection.ensure_connection()
            _snapshot(connection.connection, draft)
        else:
            with copying.opened(draft) as file:
                startup.migrate(file)
                copying.copy(DEFAULT_DB_ALIAS, file)
        with closing(sqlite3.connect(draft, isolation_level=None)) as database:
            for model in LEFT_OUT:
                database.execute(f"DELETE FROM {model._meta.db_table}")
            database.execute("VACUUM")  # so that it has no trace of any deleted row
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(path)


def restore(path: Path, key: StoredKey) -> None:
    """Fill an installation that has no accounts yet. If this is interrupted, it still has none."""
    if startup.has_data() and Person.objects.exists():
        raise CommandError(
            "This installation has accounts, and a restore would replace them. Restore into an empty "
            "REMEMBRANCER_HOME, or on PostgreSQL into an empty database. Nothing was changed."
        )
    with _draft_in(settings.HOME) as draft:
        _require_key(path, _read(path, draft), key)
        master_key.use(key)
        with copying.opened(draft) as file:
            startup.migrate(file)
            if key.in_file:
                key.store()
            startup.migrate()
            copying.copy(file, DEFAULT_DB_ALIAS)


def _read(path: Path, draft: Path) -> str:
    """Copy a sound backup to the draft, and give the value that shows which key it needs."""
    if not path.is_file():
        raise CommandError(f"There is no file {path}.")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as backup:
            _snapshot(backup, draft)
        with closing(sqlite3.connect(draft)) as database:
            check = database.execute(f"SELECT value FROM {KeyCheck._meta.db_table}").fetchone()
            fault = database.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.Error as error:
        check, fault = None, str(error)
    if fault != "ok" or not check:
        raise CommandError(f"{path} is damaged, or is not a backup of Remembrancer ({fault}). Nothing was changed.")
    return check[0]


def _require_key(path: Path, check: str, key: StoredKey) -> None:
    if not master_key.opens(key.parts, check):
        fault = "There is no master key here" if key.is_new else f"This master key does not open {path}"
        raise CommandError(
            f"{fault}. Give the one that was in use when the backup was made, with --key FILE or in "
            "REMEMBRANCER_MASTER_KEY. Nothing was changed."
        )


def _snapshot(source: sqlite3.Connection, path: Path) -> None:
    with closing(sqlite3.connect(path)) as target:
        source.backup(target)  # in one step, so of one moment
        target.execute("PRAGMA journal_mode=DELETE")  # leaves a single file


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix=".remembrancer-", dir=folder) as drafts:
            yield Path(drafts) / "draft.sqlite3"
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Cannot write to {folder}: {getattr(error, 'strerror', error)}.") from None
