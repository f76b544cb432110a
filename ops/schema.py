"""Tells which version's tables the database has, and migrates them."""

from functools import cache, partial
from itertools import zip_longest

from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from core.models import KeyCheck
from ops import raw_rows
from ops.findings import Damage
from ops.storage_faults import sqlite_path

MigrationKey = tuple[str, str]  # It holds an app's label and a migration's name.


def has_data() -> bool:
    if connection.settings_dict["NAME"] == sqlite_path() and not sqlite_path().exists():
        return False  # A connection would create the file.
    return KeyCheck._meta.db_table in connection.introspection.table_names()


def is_migrated() -> bool:
    loader, applied = _loader(), _applied()
    if any(app in loader.migrated_apps and (app, name) not in loader.disk_migrations for app, name in applied):
        raise CommandError("This data is from a later version of Remembrancer. Upgrade first. Nothing was changed.")
    return applied >= loader.graph.nodes.keys()


def migrate() -> None:
    if not is_migrated():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def stored_models() -> list[type[models.Model]]:
    """Return a model for each table, as the version that wrote the database defined it."""
    loader = _loader()
    registry = apps if is_migrated() else loader.project_state(sorted(_applied() & loader.graph.nodes.keys())).apps
    return [*registry.get_models(include_auto_created=True), MigrationRecorder.Migration]


def damaged_history() -> list[Damage]:
    """Return the records of applied migrations whose names are damaged."""
    return [
        Damage(f"the record of migration {'.'.join(meant)}", partial(_rename, pk, *meant))
        for pk, recorded, meant in _history()
        if recorded != meant
    ]


def _rename(pk: int, app: str, name: str) -> None:
    MigrationRecorder.Migration.objects.filter(pk=pk).update(app=app, name=name)


def _applied() -> set[MigrationKey]:
    return {meant for _, _, meant in _history()}


def _history() -> list[tuple[int, MigrationKey, MigrationKey]]:
    """Return each applied migration as it is recorded and as it was meant. Django's loader fails on a damaged record.

    An unknown name that is one character away from a missing one is damaged, and is not from a later version.
    """
    if not MigrationRecorder(connection).has_table():
        return []
    rows = raw_rows.read(MigrationRecorder.Migration, ["app", "name"])
    recorded = {pk: (str(app), str(name)) for pk, _, app, name in rows}
    known = _loader().disk_migrations.keys()
    missing = known - set(recorded.values())

    def meant(key: MigrationKey) -> MigrationKey:
        near = (each for each in missing if sum(a != b for a, b in zip_longest(".".join(each), ".".join(key))) == 1)
        return key if key in known else next(near, key)

    return [(pk, key, meant(key)) for pk, key in recorded.items()]


@cache
def _loader() -> MigrationLoader:
    return MigrationLoader(None)
