import os
import warnings
from typing import Any

from celery.exceptions import SecurityWarning
from django.core.management import BaseCommand

from config import children, startup
from config.celery import app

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
        # Celery's warning to root is about pickled messages, which it does not accept here.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(["--quiet", "worker", "--pool=solo", *alone])
