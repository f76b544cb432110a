from typing import Any

from ops.management.base import OperationsCommand
from ops.server import background


class Command(OperationsCommand):
    help = (
        "Runs the scheduler (Celery's beat) alone. It has the workers look for due jobs. `serve` runs one of its own."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        background.run_scheduler()
