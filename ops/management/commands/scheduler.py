from typing import Any

from django.core.management import BaseCommand

from ops.server import background


class Command(BaseCommand):
    help = "Runs the scheduler (Celery's beat), which has the workers look for due jobs. `serve` runs one of its own."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        background.run_scheduler()
