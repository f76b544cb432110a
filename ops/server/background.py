"""Starts Celery's worker and its beat, as `remembrancer worker` and `remembrancer scheduler` run them."""

import logging.config
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

from celery import Celery, beat
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.utils.module_loading import import_string

from ops.server import children

NICENESS = 5  # someone waits for a turn, and nobody for a job


def run_worker(options: Sequence[str]) -> None:
    os.nice(NICENESS)
    from core.pacing import QUICK_SWITCH_SECONDS  # The scheduler has no need of Django's database layer.

    sys.setswitchinterval(QUICK_SWITCH_SECONDS)  # A job that holds the database's lock must not wait for another.
    # Celery's warning to root is about pickled messages, which it does not accept here.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    _app().worker_main(["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat", *options])


def run_scheduler() -> None:
    """Unlike `celery beat`, this imports no tasks, so it loads neither the site nor the embedding model."""
    logging.config.dictConfig(settings.LOGGING)
    children.end_with_parent()
    with suppress(KeyboardInterrupt):
        beat.Service(_app(), scheduler_cls=settings.CELERY_BEAT_SCHEDULER).start()


def _app() -> Celery:
    return import_string(settings.WORKER_APPLICATION)
