import os
from typing import Any

from django.core.management import BaseCommand

from config import celery, children, startup

NICENESS = 5  # a turn is waited for, and a job is not


class Command(BaseCommand):
    help = "Runs a worker for background jobs. `serve` runs one of its own."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        os.nice(NICENESS)
        children.end_with_parent()
        if not children.is_child():
            startup.prepare_data()
            startup.prepare_model()
        celery.work()
