"""Gets an installation ready, or stops with a message that says what to do."""

import sys

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from accounts import installation
from accounts.errors import Unreadable
from accounts.models import KeyCheck
from memory.text import embedder


def prepare_data() -> None:
    """The data folder, the keys and the database."""
    try:
        settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        check_key()
        for key in (settings.MASTER_KEY, settings.SIGNING_KEY):
            if key.is_new:
                key.store()
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        installation.set_up()
    except FileExistsError:
        raise CommandError(f"Another command is setting up {settings.HOME}. Run this one again.") from None
    except OSError as error:
        raise CommandError(
            f"Cannot write to the data folder {settings.HOME}: {error.strerror}. "
            "Set REMEMBRANCER_HOME to a folder that you can write to."
        ) from None
    except DatabaseError as error:
        raise CommandError(f"Cannot open the database: {error}. Check DATABASE_URL, or {settings.HOME}.") from None


def check_key() -> None:
    """Stop unless the master key is the one that the data was encrypted with."""
    if KeyCheck._meta.db_table not in connection.introspection.table_names():
        return
    try:
        KeyCheck.objects.first()
    except Unreadable:
        key = settings.MASTER_KEY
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
