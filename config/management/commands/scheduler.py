from typing import Any

from django.core.management import BaseCommand

from config import scheduler


class Command(BaseCommand):
    help = "Runs the scheduler, which has the workers look for due jobs. `serve` runs one of its own."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        scheduler.run()
