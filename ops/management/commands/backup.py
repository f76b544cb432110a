from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from core import master_key
from ops import backups, storage_faults
from ops.management.base import OperationsCommand, stopping_cleanly


class Command(OperationsCommand):
    help = "Writes the database to one file, without the master key. The server can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", default=Path(), help="a new file, or a folder to put it in")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with storage_faults.explained(file.parent):
            if file.is_dir():
                file /= f"remembrancer-{timezone.now():%Y%m%d-%H%M%S}.backup"
        with stopping_cleanly():
            damaged = backups.back_up(file)
        self.stdout.write(f"Wrote {file}.")
        self.stdout.write(
            f"It opens only with the master key in {master_key.current().source}. Keep a copy of that apart."
        )
        if len(master_key.current().parts) > 1:
            self.stderr.write("A change of key is unfinished, so this backup needs both the keys that are there.")
        for each in damaged:
            self.stderr.write(f"Damaged: {each.what}.")
        if damaged:
            self.stderr.write("The backup has the database's damage. Keep earlier ones, and run `remembrancer doctor`.")
