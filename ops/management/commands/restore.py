from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from accounts.models import Person
from core import key_files, master_key
from ops import backups, startup


class Command(BaseCommand):
    help = "Fills an empty installation, on SQLite or PostgreSQL, from a backup."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a backup, or another installation's remembrancer.sqlite3")
        parser.add_argument("--key", type=Path, help="a file with the backup's master key, if that is not in place")

    def handle(self, *args: Any, file: Path, key: Path | None, **options: Any) -> None:
        master = _given(key) if key else master_key.current()
        with startup.explained(), startup.alone():
            backups.restore(file, master)
        startup.prepare_data()
        self.stdout.write(f"Restored {file}. Accounts: {Person.objects.count():,}.")


def _given(path: Path) -> key_files.StoredKey:
    present = master_key.current()
    if not present.in_file:
        raise CommandError("Give the key either with --key or in REMEMBRANCER_MASTER_KEY, not in both.")
    try:
        given = key_files.checked(key_files.from_file(path))
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    if not present.is_new and present.parts != given.parts:
        raise CommandError(f"There is another key in {present.path}. Move it away first. Nothing was changed.")
    return replace(present, value=given.value, is_new=False)
