from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.db import connection

from accounts.models import AuditEntry
from ops import doctor, integrity, sqlite_files, startup
from ops.findings import Severity
from ops.management.base import OperationsCommand


class Command(OperationsCommand):
    help = "Checks the installation and its data, and says how to fix each fault."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove-damaged", action="store_true", help="first repair or remove what is damaged")

    def handle(self, *args: Any, remove_damaged: bool, **options: Any) -> None:
        if remove_damaged:
            self.remove_damaged()
        styles = {
            Severity.OK: self.style.SUCCESS,
            Severity.WARNING: self.style.WARNING,
            Severity.FAULT: self.style.ERROR,
        }
        faults = 0
        for name, finding in doctor.run():
            self.stdout.write(f"{styles[finding.level](finding.level.ljust(8))}{name}: {finding.text}")
            if finding.fix:
                self.stdout.write(f"{'':8}Fix: {finding.fix}")
            faults += finding.level is Severity.FAULT
        if faults:
            raise CommandError(f"Faults to fix: {faults}.")

    def remove_damaged(self) -> None:
        with startup.existing_data(allow_damaged_check=True):  # Under a wrong key, everything would look damaged.
            if connection.vendor == "sqlite" and sqlite_files.damaged_page():
                return  # A write could spread the damage. The report names it.
            for each in integrity.repair():
                AuditEntry.objects.create(action=f"{each.outcome} a damaged value on the server's command line")
                self.stdout.write(f"{each.outcome} {each.what}.")
