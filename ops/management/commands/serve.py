from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import DatabaseError

from accounts import installation, invitations
from core import jobs
from ops.management.base import OperationsCommand
from ops.server import children, web


class Command(OperationsCommand):
    help = "Migrates, then runs the web server, the worker and the scheduler."

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        with web.listen(host, port) as listener:
            web.prepare_installation()
            with suppress(DatabaseError):  # On a full disk, notes can still be read.
                jobs.release_all()
            with children.running("worker", "scheduler"):
                server = web.prepare(host, listener)
                self.announce()
                web.run(server, listener)

    def announce(self) -> None:
        self.stdout.write(f"Remembrancer is running at {installation.address()}/ (Ctrl-C stops it).")
        self.stdout.write(f"Its data is in {settings.HOME}. Keep a copy of the master key apart from the data.")
        if link := invitations.first_owner_link():
            self.stdout.write(f"\nCreate the owner's account with this link, which works once:\n\n    {link}\n")
        self.stdout.flush()
