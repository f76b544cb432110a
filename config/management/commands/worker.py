from typing import Any

from django.core.management import BaseCommand

from config import children, startup
from config.celery import app


class Command(BaseCommand):
    help = "Runs a worker for background jobs. `serve` runs one of its own."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        children.end_with_parent()
        startup.check_key()
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(["--quiet", "worker", "--pool=threads", "--concurrency=4", *alone])
