"""Background work. What is due is read off the database, so a lost message or a killed worker loses nothing.

Each app registers its jobs. A job does all that is due for one person, and must be safe to run twice.
"""

import logging
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Lease, Person

LEASE = timedelta(seconds=15)  # a worker renews those of its jobs, so this is how long a dead worker's jobs wait
RETRY = timedelta(minutes=1)  # how long a failed job waits
MOST_CLAIMED = 500  # in one look at one job
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    name: str
    every: float  # seconds between looks for due work
    due: Callable[[], QuerySet]  # the rows that need work now
    run: Callable[[Actor], None]
    person_column: str = "person_id"

    def people(self) -> QuerySet:
        return self.due().order_by().values_list(self.person_column, flat=True).distinct()


JOBS: dict[str, Job] = {}


def register(job: Job) -> None:
    JOBS[job.name] = job


def claim(name: str) -> list[UUID]:
    """The people for whom this job is due and not yet under way."""
    due = set(JOBS[name].people())
    if not due:
        return []
    now, leases = timezone.now(), Lease.objects.filter(job=name)
    free = list(due - set(leases.filter(until__gt=now).values_list("person_id", flat=True)))[:MOST_CLAIMED]
    if not free:
        return []
    with transaction.atomic():
        leases.filter(until__lte=now).delete()
        # Where another worker gets in first, its lease stays, and has another time.
        mine = [Lease(job=name, person_id=person_id, until=now + LEASE) for person_id in free]
        Lease.objects.bulk_create(mine, ignore_conflicts=True)
        return list(leases.filter(until=now + LEASE, person__in=free).values_list("person_id", flat=True))


@transaction.atomic
def renew(taken: Iterable[tuple[str, str]]) -> None:
    until = timezone.now() + LEASE
    for name, person_id in sorted(taken):
        Lease.objects.filter(job=name, person_id=person_id, until__lt=until).update(until=until)


def run(name: str, person_id: UUID | str, on_end: Callable[[], None] = lambda: None) -> None:
    """`on_end` is called before the job can be claimed again."""
    start, failed = time.perf_counter(), False
    fields = {"job": name, "person": str(person_id)}
    try:
        if person := Person.objects.filter(pk=person_id).first():
            JOBS[name].run(Actor(person))
    except Exception:
        log.exception("A job failed.", extra={"fields": fields})
        failed = True
    on_end()
    lease = Lease.objects.filter(job=name, person_id=person_id)
    if failed:
        lease.update(until=timezone.now() + RETRY)
    else:
        lease.delete()
        log.info("Job.", extra={"fields": fields | {"ms": round((time.perf_counter() - start) * 1000)}})


def release_all() -> None:
    """At a start, so that jobs cut short by the last stop do not wait for their leases to end."""
    Lease.objects.all().delete()


def pending(actor: Actor) -> int:
    return sum(job.due().filter(**{job.person_column: actor.person.pk}).exists() for job in JOBS.values())
