from argparse import ArgumentParser
from typing import Any

from ops import startup
from ops.management.base import OperationsCommand
from ops.server import background, children


class Command(OperationsCommand):
    help = "Runs a Celery worker for background jobs. `serve` runs one of its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("-Q", "--queues", help="the queues to serve, with commas between (default: all)")

    def handle(self, *args: Any, queues: str | None, **options: Any) -> None:
        children.end_with_parent()
        if not children.is_child():
            startup.prepare_data()
            startup.prepare_model()
        background.run_worker(["--queues", queues] if queues else [])
