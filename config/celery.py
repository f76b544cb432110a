"""The Celery application. Its settings are the `CELERY_` ones, and each app's tasks are in its `tasks.py`."""

import os
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every view into the worker

app = Celery("remembrancer")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery sets up logging of its own unless this signal has a receiver."""


@signals.task_prerun.connect
def reconnect_if_needed(**_: Any) -> None:
    close_old_connections()


@signals.worker_ready.connect
def catch_up(**_: Any) -> None:
    """Run the whole schedule once, so that a start does not wait a minute for it."""
    for entry in app.conf.beat_schedule.values():
        app.send_task(entry["task"], kwargs=entry.get("kwargs"), ignore_result=True)
