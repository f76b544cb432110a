"""Writes and restores backups. A backup is one SQLite file without the master key, whichever engine it came from."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from accounts.models import Person
from core import master_key
from core.key_files import StoredKey, sync_folder
from core.models import JobLease, KeyCheck, PendingRewrite
from core.sql import query
from ops import copying, drafts, integrity, schema, sqlite_files, startup, storage_faults
from ops.findings import Damage
from ops.storage_faults import explained

# The rows of these models mean nothing outside the database that they were written to.
LEFT_OUT = [Session, JobLease, PendingRewrite]


def back_up(path: Path) -> list[Damage]:
    """Write a backup, and return the damage in it. Damaged values are kept as they are."""
    if not (schema.has_data() if settings.DATABASE_URL else storage_faults.sqlite_path().exists()):
        raise startup.no_installation()
    with startup.exclusive(), explained(path.parent):
        if path.exists():
            raise CommandError(f"{path} is already there. Choose another name. Nothing was changed.")
        with drafts.create(path.parent) as draft:
            finished = draft.with_name(f"{draft.name}-finished")
            _copy_installation(draft)
            with _using(draft):
                _require_sound_pages(storage_faults.sqlite_path())
                startup.require_installation(allow_unmigrated=True, allow_damaged_check=True)
                _delete_left_out()
                query("VACUUM INTO %s", str(finished))  # The new file has no trace of any deleted row.
                found = _damage_in_draft()
            _publish(finished, path)
    return found


def restore(path: Path, key: StoredKey) -> tuple[list[Damage], list[Damage]]:
    """Fill an installation that has no accounts. If this is interrupted, it still has none.

    Returns the damage that had to be repaired for the rows to be copied, and the damage that remains.
    """
    sqlite_files.require_readable(path)
    with startup.exclusive():
        if schema.has_data() and Person.objects.exists():
            raise CommandError(
                "This installation has accounts, and a restore would replace them. Restore into an empty "
                "REMEMBRANCER_HOME, or on PostgreSQL into an empty database. Nothing was changed."
            )
        with explained(), drafts.create(settings.HOME) as draft:
            repaired, remaining = _prepare_draft(path, draft, key)
            if key.in_file:
                key.store()
            schema.migrate()
            with sqlite_files.opened(draft) as source:
                copying.copy(source, connections[DEFAULT_DB_ALIAS])
    return repaired, remaining


def _copy_installation(draft: Path) -> None:
    if connection.vendor == "sqlite":
        sqlite_files.snapshot(storage_faults.sqlite_path(), draft)
        return
    startup.require_installation(allow_damaged_check=True)
    source = connections[DEFAULT_DB_ALIAS]
    with _using(draft) as target:
        schema.migrate()
        copying.copy(source, target)


def _prepare_draft(path: Path, draft: Path, key: StoredKey) -> tuple[list[Damage], list[Damage]]:
    with explained(database=path):
        sqlite_files.snapshot(path, draft)
        with _using(draft):
            _require_sound_pages(path)
            if not schema.has_data():
                raise CommandError(f"{path} is not a backup of Remembrancer. Nothing was changed.")
            _require_key(path, key)
            master_key.use(key)
            _delete_left_out()
            repaired, lost = integrity.repair_columns()
            if lost:
                raise CommandError(str(storage_faults.damaged(path, f"{lost[0].what} cannot be repaired")))
            schema.migrate()
            _delete_left_out()  # A migration may have scheduled rewrites, which new tables do not need.
            if not startup.opens_key_check(key):  # No process would start with this value damaged.
                KeyCheck.objects.update(value="Remembrancer")
                repaired.append(Damage("the value by which the master key is checked"))
            return repaired, integrity.find_in_encrypted()


def _damage_in_draft() -> list[Damage]:
    """Encrypted values can be checked only in sound, migrated rows, so this changes the draft as a restore would."""
    repaired, lost = integrity.repair_columns()
    if lost:
        return repaired + lost
    schema.migrate()
    return repaired + integrity.find_in_encrypted()


def _require_sound_pages(origin: Path) -> None:
    if fault := sqlite_files.damaged_page():
        raise CommandError(f"{storage_faults.damaged(origin, fault)} Nothing was changed.")


def _require_key(path: Path, key: StoredKey) -> None:
    if not (startup.opens_key_check(key) or startup.opens_every_keyring(key)):
        fault = "There is no master key here" if key.is_new else f"This master key does not open {path}"
        raise CommandError(
            f"{fault}. Give the one that was in use when the backup was made, with --key FILE or in "
            "REMEMBRANCER_MASTER_KEY. Nothing was changed."
        )


def _delete_left_out() -> None:
    tables = connection.introspection.table_names()
    for table in [model._meta.db_table for model in LEFT_OUT if model._meta.db_table in tables]:
        query(f'DELETE FROM "{table}"')


def _publish(finished: Path, path: Path) -> None:
    """Give the file its name once all of it is on the disk."""
    with finished.open("rb") as file:
        os.fsync(file.fileno())
    finished.rename(path)
    with suppress(OSError):  # Some network file systems cannot flush a folder.
        sync_folder(path.parent)


@contextmanager
def _using(draft: Path) -> Iterator[BaseDatabaseWrapper]:
    with sqlite_files.opened(draft) as database, sqlite_files.as_default(database):
        yield database
