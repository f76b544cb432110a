from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from accounts.models import Person
from core import key_files, master_key
from ops import backups, startup
from ops.management.base import OperationsCommand, stopping_cleanly


class Command(OperationsCommand):
    help = "Fills an empty installation, on SQLite or PostgreSQL, from a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a backup, or another installation's remembrancer.sqlite3")
        parser.add_argument("--key", type=Path, help="a file with the backup's master key, if that is not in place")

    def handle(self, *args: Any, file: Path, key: Path | None, **options: Any) -> None:
        master = _read_key(key) if key else master_key.current()
        with stopping_cleanly():
            repaired, remaining = backups.restore(file, master)
            startup.prepare_data()
        self.stdout.write(f"Restored {file}. Accounts: {Person.objects.count():,}.")
        for each in repaired:
            self.stderr.write(f"Damaged, and {each.outcome.lower()}: {each.what}.")
        for each in remaining:
            self.stderr.write(f"Damaged: {each.what}.")
        if repaired or remaining:
            advice = "Run `remembrancer doctor --remove-damaged`" if remaining else "Use the installation as it is"
            raise CommandError(
                f"The backup is damaged, and the rest of it was restored. {advice}, or restore another backup into "
                "an empty installation."
            )


def _read_key(path: Path) -> key_files.StoredKey:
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
