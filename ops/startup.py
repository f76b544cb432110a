"""Gets an installation ready, or stops with a message that says what to do."""

import fcntl
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from accounts import installation
from core import key_files, master_key
from core.exceptions import Unreadable
from core.models import KeyCheck
from language import embedder
from ops import embedding_model

ADVISORY_LOCK = 7_366_001  # any number that is ours alone


def prepare_data() -> None:
    """The data folder, the keys and the database."""
    with explained(), alone():
        master_key.use(
            key_files.checked(master_key.current().again())
        )  # the process before may have made or changed it
        settings.SIGNING_KEY = settings.SIGNING_KEY.again()
        settings.SECRET_KEY = settings.SIGNING_KEY.value
        check_key()
        for key in (master_key.current(), settings.SIGNING_KEY):
            if key.is_new:
                key.store()
        migrate()
        installation.set_up()


@contextmanager
def existing_data(of_any_version: bool = False) -> Iterator[None]:
    """For a command that works on an installation as it is. No other such command, and no start, runs beside it."""
    with explained():
        if not has_data():
            raise CommandError(
                f"There is no installation in {settings.HOME}. Check REMEMBRANCER_HOME and DATABASE_URL."
            )
        with alone():
            master_key.use(key_files.checked(master_key.current().again()))
            check_key()
            if not (of_any_version or is_migrated()):
                raise CommandError(
                    "The data is from an earlier version. Start `remembrancer serve` once to migrate it."
                )
            yield


def has_data() -> bool:
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False  # connecting would make the file
    return KeyCheck._meta.db_table in connection.introspection.table_names()


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(
            f"Cannot write to the data folder {settings.HOME}: {error.strerror}. "
            "Set REMEMBRANCER_HOME to a folder that you can write to."
        ) from None
    except DatabaseError as error:
        raise CommandError(f"Cannot use the database: {error}. Check DATABASE_URL, or {settings.HOME}.") from None


@contextmanager
def alone() -> Iterator[None]:
    """Wait for any other process that is setting up this data folder or this database, or changing its key."""
    settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle = os.open(settings.HOME, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        _on_postgresql("SELECT pg_advisory_lock(%s)")
        yield
        _on_postgresql("SELECT pg_advisory_unlock(%s)")
    finally:
        os.close(handle)


def _on_postgresql(sql: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(sql, [ADVISORY_LOCK])


def is_migrated(alias: str = DEFAULT_DB_ALIAS) -> bool:
    executor = MigrationExecutor(connections[alias])
    loader = executor.loader
    if any(
        app in loader.migrated_apps and (app, name) not in loader.disk_migrations
        for app, name in loader.applied_migrations
    ):
        raise CommandError("This data is from a later version of Remembrancer. Upgrade first. Nothing was changed.")
    return not executor.migration_plan(loader.graph.leaf_nodes())


def migrate(alias: str = DEFAULT_DB_ALIAS) -> None:
    if not is_migrated(alias):
        call_command("migrate", database=alias, verbosity=0, interactive=False, skip_checks=True)


def check_key() -> None:
    """Stop unless the master key is the one that the data was encrypted with."""
    if not has_data():
        return
    try:
        KeyCheck.objects.first()
    except Unreadable:
        key = master_key.current()
        fault = f"The master key {key.path} is missing" if key.is_new else f"The master key in {key.source} is wrong"
        raise CommandError(
            f"{fault}, and the database holds data that only its own key can open. Restore that key to {key.path}, "
            "or give it in REMEMBRANCER_MASTER_KEY. To start afresh, set REMEMBRANCER_HOME to an empty folder. "
            "Nothing was changed."
        ) from None


def prepare_model() -> None:
    """Download the embedding model if this machine lacks it, and load it."""
    try:
        if not embedder.is_downloaded():
            print(f"Downloading the embedding model {embedder.MODEL} (23 MB, once).", file=sys.stderr)
            embedder.download()
        embedder.embed("ready")
    except Exception as error:  # the hub's client and the model's runtime each have many kinds of their own
        raise CommandError(
            f"The embedding model {embedder.MODEL} is missing or damaged ({type(error).__name__}). It is downloaded "
            f"once from huggingface.co into {embedder.folder()}. Remove that folder if it is there, connect to the "
            "network and start again, or copy the folder from a machine that has it."
        ) from None
    embedding_model.prepare()
