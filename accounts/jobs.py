"""Background work. What is due is read off the database, so a lost message or a killed worker loses nothing.

Each app registers its jobs. A job does all that is due for one person, and must be safe to run twice.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Lease, Person

LEASE = timedelta(minutes=5)  # also how long a failed job waits for its next try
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
    now = timezone.now()
    held = Lease.objects.filter(job=name, until__gt=now).values_list("person_id", flat=True)
    claimed = list(set(JOBS[name].people()) - set(held))
    Lease.objects.bulk_create(
        [Lease(job=name, person_id=person_id, until=now + LEASE) for person_id in claimed],
        update_conflicts=True,
        unique_fields=["job", "person"],
        update_fields=["until"],
    )
    return claimed


def run(name: str, person_id: UUID | str) -> None:
    try:
        if person := Person.objects.filter(pk=person_id).first():
            JOBS[name].run(Actor(person))
    except Exception:  # Celery would log the exception's message, which may quote the person
        log.exception("The job %s failed for person %s.", name, person_id)
    else:
        Lease.objects.filter(job=name, person_id=person_id).delete()


def release_all() -> None:
    """At a start, so that jobs cut short by the last stop do not wait for their leases to end."""
    Lease.objects.all().delete()


def pending(actor: Actor) -> int:
    return sum(job.due().filter(**{job.person_column: actor.person.pk}).exists() for job in JOBS.values())
