from argparse import ArgumentParser
from typing import Any

from ops.management.base import OperationsCommand
from ops.server import web


class Command(OperationsCommand):
    help = "Migrates, then runs one web process alone. Any number can run, beside workers and one scheduler."

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        with web.listen(host, port) as listener:
            web.prepare_installation()
            server = web.prepare(host, listener)
            self.stdout.write(f"A web process is listening on {host}, port {listener.getsockname()[1]}.")
            self.stdout.flush()
            web.run(server, listener)
