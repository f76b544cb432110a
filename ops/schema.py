"""Tells which version's tables the database has, and migrates them."""

from functools import cache

from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from core.models import KeyCheck
from ops.storage_faults import sqlite_path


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


def _applied() -> set[tuple[str, str]]:
    """Django's own loader also reads each migration's date, and fails if one is damaged."""
    recorder = MigrationRecorder(connection)
    return set(recorder.migration_qs.values_list("app", "name")) if recorder.has_table() else set()


@cache
def _loader() -> MigrationLoader:
    return MigrationLoader(None)
