# ruff: noqa: N999  (Django names a command after its file.)
from typing import Any

from django.core.management import CommandError

from accounts.models import AuditEntry
from core import key_files, master_key
from ops import key_rotation, startup
from ops.management.base import OperationsCommand


class Command(OperationsCommand):
    help = "Replaces the master key. The server can keep running. If this is interrupted, run it again."

    def handle(self, *args: Any, **options: Any) -> None:
        with startup.existing_data():
            key = master_key.current()
            if key.in_file:
                key_rotation.begin()
            elif len(key.parts) == 1:
                raise CommandError(
                    f"The key comes from {key.source}, which this command cannot change. Put a new key before it, as "
                    f"in {key.source}={key_files.generate()},OLD_KEY. Restart every process, then run this again."
                )
            rotated = key_rotation.move_all()
            AuditEntry.objects.create(action="Changed the master key on the server's command line")
            self.stdout.write(f"Values moved to the new key: {rotated.moved:,}.")
            if key.in_file:
                retired = key_rotation.finish()
                self.stdout.write(f"The new key is in {key.path}. Keep a copy of it apart from the data.")
                self.stdout.write(f"The old one is in {retired}. Earlier backups need it, so move it somewhere safe.")
            else:
                self.stdout.write(f"Now take the second key out of {key.source}. Earlier backups still need it.")
        if rotated.damaged:
            self.stderr.write(f"Values that no key opens: {rotated.damaged:,}. `remembrancer doctor` names them.")
