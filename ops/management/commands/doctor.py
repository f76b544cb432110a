from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from accounts.models import AuditEntry
from ops import damage, doctor, startup
from ops.doctor import Severity


class Command(BaseCommand):
    help = "Checks the disk, model, queue, settings, database, key, worker and data, and says how to fix each fault."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove-damaged", action="store_true", help="first remove what no longer opens")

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
        with startup.existing_data():  # under a wrong key, everything would look damaged
            for each in list(damage.find()):
                if each.remove:
                    each.remove()
                    AuditEntry.objects.create(action="Removed a damaged value on the server's command line")
                    self.stdout.write(f"Removed {each.what}.")
