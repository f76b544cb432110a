"""The worker. Celery brings it the jobs that `accounts.jobs` finds due."""

import logging
import threading
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import close_old_connections

from accounts import installation, jobs
from config.queue import app
from config.scheduler import TICK

HOUSEKEEPING, HOUSEKEEPING_SECONDS = "keep house", 60
log = logging.getLogger(__name__)

# Each job has threads of its own, so one that waits for a slow model holds up no other.
_lanes: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(settings.JOB_THREADS))
_taken: set[tuple[str, str]] = set()  # the jobs that wait or run here
_next_look: dict[str, float] = {}


def work() -> None:
    # Celery's warning to root is about pickled messages, which it does not accept here.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool=solo", *alone])


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery sets up logging of its own unless this signal has a receiver."""


@signals.worker_ready.connect
def start(**_: Any) -> None:
    threading.Thread(target=_renew_leases, daemon=True).start()
    look()


@app.task(name="look")
def look() -> None:
    if _is_time(HOUSEKEEPING, HOUSEKEEPING_SECONDS):
        _lanes[HOUSEKEEPING].submit(_keep_house)
    with _surviving("Looking for jobs"):
        for job in jobs.JOBS.values():
            for person_id in jobs.claim(job.name) if _is_time(job.name, job.every) else ():
                run.delay(job.name, str(person_id))


@app.task(name="run")
def run(name: str, person_id: str) -> None:
    if (name, person_id) not in _taken:
        _taken.add((name, person_id))
        _lanes[name].submit(_run, name, person_id)


def _run(name: str, person_id: str) -> None:
    with _surviving("Ending a job"):
        jobs.run(name, person_id, on_end=lambda: _taken.discard((name, person_id)))


def _keep_house() -> None:
    with _surviving("Housekeeping"):
        installation.keep_house()


def _renew_leases() -> None:
    while True:
        time.sleep(jobs.LEASE.total_seconds() / 3)
        if taken := _taken.copy():
            with _surviving("Renewing leases"):
                jobs.renew(taken)


def _is_time(name: str, every: float) -> bool:
    now = time.monotonic()
    if now < _next_look.get(name, 0):
        return False
    _next_look[name] = now + every - TICK / 2
    return True


@contextmanager
def _surviving(what: str) -> Iterator[None]:
    """Whatever fails is tried again in a later round, on a new connection if the database has been restarted."""
    try:
        close_old_connections()
        yield
    except Exception:
        log.exception("%s failed.", what)
