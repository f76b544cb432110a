"""Background jobs. Each is a Celery task that does the work that is due for one person.

What is due is read from the database, so a lost message or a killed worker loses nothing. A job must be safe to run
twice, and returns after a few seconds so that other people get their turn: what it leaves undone is still due.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from celery import Task, shared_task
from django.contrib.auth import get_user_model
from django.db import DatabaseError, connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core.models import JobLease
from core.sql import find_row

LEASE = timedelta(seconds=15)  # A running job renews its lease, so a dead worker's jobs wait this long.
RETRY = timedelta(minutes=1)  # A failed job waits this long.
SLICE_SECONDS = 5  # After this long, a job takes on no more work.
MAX_CLAIMED = 500  # One job is claimed for this many people at a time.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    name: str
    due: Callable[[], QuerySet]  # It returns the rows that need work now.
    work: Callable[[Any], None]  # It takes the person.
    task: Task
    urgent: bool  # An urgent job is polled every second instead of every minute.
    person_column: str

    def people(self) -> QuerySet:
        return self.due().order_by().values_list(self.person_column, flat=True).distinct()


JOBS: dict[str, Job] = {}


def job(
    due: Callable[[], QuerySet], *, urgent: bool = False, person_column: str = "person_id"
) -> Callable[[Callable[[Any], None]], Task]:
    """Turns a function of a person into a task, which is queued for each person who has rows in `due()`."""

    def register(work: Callable[[Any], None]) -> Task:
        name = work.__name__.replace("_", " ")

        @shared_task(name=f"{work.__module__}.{work.__name__}")
        def task(person_id: str) -> None:
            run(name, person_id)

        JOBS[name] = Job(name, due, work, task, urgent, person_column)
        return task

    return register


def claim(name: str) -> list[UUID]:
    """Take a lease for each person for whom this job is due and not yet queued. Returns those people."""
    due = set(JOBS[name].people())
    if not due:
        return []
    leases = JobLease.objects.filter(job=name)
    free = list(due - set(leases.exclude(_lapsed()).values_list("person_id", flat=True)))[:MAX_CLAIMED]
    if not free:
        return []
    with transaction.atomic():
        leases.filter(_lapsed()).delete()
        # If another worker gets there first, its lease stays and has a different `until`.
        until = timezone.now() + LEASE
        mine = [JobLease(job=name, person_id=person_id, until=until) for person_id in free]
        JobLease.objects.bulk_create(mine, ignore_conflicts=True)
        return list(leases.filter(until=until, person_id__in=free).values_list("person_id", flat=True))


def run(name: str, person_id: UUID | str) -> None:
    lease = JobLease.objects.filter(job=name, person_id=person_id)
    if not lease.filter(running=False).update(running=True, until=timezone.now() + LEASE):
        return  # This is a duplicate message for a job that has started or ended.
    start, fields = time.perf_counter(), {"job": name, "person": str(person_id)}
    try:
        with _renewing(lease):
            if person := find_row(get_user_model(), pk=person_id):
                JOBS[name].work(person)
    except Exception:
        log.exception("A job failed.", extra={"fields": fields})
        lease.update(until=timezone.now() + RETRY)
    else:
        lease.delete()
        log.info("Job.", extra={"fields": fields | {"ms": round((time.perf_counter() - start) * 1000)}})


def release_all() -> None:
    """Release every lease at startup, so that jobs interrupted by the last stop do not wait for theirs to expire."""
    JobLease.objects.all().delete()


def release_lapsed() -> None:
    JobLease.objects.filter(_lapsed()).delete()


def pending(person_id: UUID) -> int:
    return sum(each.due().filter(**{each.person_column: person_id}).exists() for each in JOBS.values())


def _lapsed() -> Q:
    """Match expired leases, and those far in the future, which were taken while the clock was wrong."""
    now = timezone.now()
    return Q(until__lte=now) | Q(until__gt=now + 10 * RETRY)


@contextmanager
def _renewing(lease: QuerySet[JobLease]) -> Iterator[None]:
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(LEASE.total_seconds() / 3):
            with suppress(DatabaseError):
                lease.update(until=timezone.now() + LEASE)
            connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
