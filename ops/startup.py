"""Prepares the data folder, the keys and the database, or stops with a message that says what to do."""

import fcntl
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from accounts import installation
from accounts.models import Keyring
from core import key_files, master_key
from core.key_files import StoredKey
from core.models import KeyCheck
from core.sql import query
from ops import embedding_model, raw_rows, schema, storage_faults

ADVISORY_LOCK = 7_366_001  # The number is arbitrary.


def prepare_data() -> None:
    """Create whatever is missing, and migrate the database."""
    with storage_faults.explained(), exclusive():
        check_key()
        signing_key = settings.SIGNING_KEY.again()
        if signing_key.value != settings.SECRET_KEY:
            # Two processes made their first start together, and the other one stored its key first.
            settings.SECRET_KEY = signing_key.value
        for key in (master_key.current(), signing_key):
            if key.is_new:
                key.store()
        schema.migrate()
        installation.set_up()
    if fault := storage_faults.probe(settings.HOME):
        print(fault, file=sys.stderr)  # Notes can still be read, so the start goes on.


def prepare_model() -> None:
    """Download the embedding models that this machine lacks, and load them."""
    embedding_model.prepare_builtin()
    embedding_model.prepare()


@contextmanager
def existing_data(allow_damaged_check: bool = False) -> Iterator[None]:
    """Run a command on an installation as it is, while no other such command and no start runs."""
    with storage_faults.explained():
        if not schema.has_data():
            raise no_installation()  # The lock would create the data folder.
        with exclusive():
            require_installation(allow_damaged_check=allow_damaged_check)
            yield


@contextmanager
def exclusive() -> Iterator[None]:
    """Wait for any other process that sets up, copies or repairs this installation, or that changes its key."""
    with storage_faults.explained():
        settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle = os.open(settings.HOME, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        _on_postgresql("SELECT pg_advisory_lock(%s)")
        # The process that held the lock may have created or changed the key.
        master_key.use(key_files.checked(master_key.current().again()))
        yield
        _on_postgresql("SELECT pg_advisory_unlock(%s)")
    finally:
        os.close(handle)


def _on_postgresql(sql: str) -> None:
    if connection.vendor == "postgresql":
        query(sql, ADVISORY_LOCK)


def no_installation() -> CommandError:
    return CommandError(f"There is no installation in {settings.HOME}. Check REMEMBRANCER_HOME and DATABASE_URL.")


def require_installation(allow_unmigrated: bool = False, allow_damaged_check: bool = False) -> None:
    if not schema.has_data():
        raise no_installation()
    check_key(allow_damaged_check)
    if not (schema.is_migrated() or allow_unmigrated):
        raise CommandError("The data is from an earlier version. Start `remembrancer serve` once to migrate it.")


def check_key(allow_damaged_check: bool = False) -> None:
    """Stop unless the master key is the one that the data was encrypted with."""
    key = master_key.current()
    if not schema.has_data() or opens_key_check(key):
        return
    if not opens_every_keyring(key):
        fault = f"The master key {key.path} is missing" if key.is_new else f"The master key in {key.source} is wrong"
        raise CommandError(
            f"{fault}, and the database holds data that only its own key can open. Restore that key to {key.path}, "
            "or give it in REMEMBRANCER_MASTER_KEY. To start afresh, set REMEMBRANCER_HOME to an empty folder. "
            "Nothing was changed."
        )
    if not allow_damaged_check:
        raise CommandError(
            "The master key is right, but the value by which it is checked is damaged. "
            "Run `remembrancer doctor --remove-damaged`."
        )


def opens_key_check(key: StoredKey) -> bool:
    """A database that has not been set up has no check, and accepts any key."""
    return all(master_key.can_decrypt(key.parts, str(stored)) for *_, stored in raw_rows.read(KeyCheck, ["value"]))


def opens_every_keyring(key: StoredKey) -> bool:
    """This tells a damaged check from a wrong key."""
    results = {master_key.can_decrypt(key.parts, str(stored)) for *_, stored in raw_rows.read(Keyring, ["content_key"])}
    return results == {True}
