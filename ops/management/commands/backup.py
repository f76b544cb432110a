from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.db import connection
from django.utils import timezone

from core import master_key
from ops import backups, startup


class Command(BaseCommand):
    help = "Writes the database, as it is at one moment and without any key, to one file. The server can keep running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", default=Path(), help="a new file, or a folder to put it in")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.is_dir():
            file /= f"remembrancer-{timezone.now():%Y%m%d-%H%M%S}.backup"
        with startup.existing_data(of_any_version=connection.vendor == "sqlite"):
            backups.back_up(file)
        self.stdout.write(f"Wrote {file}.")
        self.stdout.write(
            f"It opens only with the master key in {master_key.current().source}. Keep a copy of that apart."
        )
        if len(master_key.current().parts) > 1:
            self.stderr.write("A change of key is unfinished, so this backup needs both the keys that are there.")
