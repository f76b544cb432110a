import gc
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import jobs
from accounts.models import Lease, Person
from config import celery as worker


@pytest.fixture
def register(monkeypatch):
    def register(name, run):
        monkeypatch.setitem(jobs.JOBS, name, jobs.Job(name, 1, Person.objects.all, run, "id"))

    return register


def test_a_job_is_claimed_once_and_again_when_its_worker_no_longer_renews_it(ada, register):
    register("test", print)
    assert [jobs.claim("test"), jobs.claim("test")] == [[ada.person.pk], []]
    Lease.objects.update(until=timezone.now() - timedelta(seconds=1))
    jobs.renew([("test", str(ada.person.pk))])
    assert jobs.claim("test") == []
    Lease.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert jobs.claim("test") == [ada.person.pk]


def test_a_failed_job_waits_and_is_still_pending(ada, register):
    register("test", lambda actor: 1 / 0)
    jobs.run("test", *jobs.claim("test"))
    assert Lease.objects.get().until > timezone.now() + jobs.LEASE
    assert ada.ok("GET", "status/")["pending"] == 1


def test_jobs_that_hang_hold_up_no_other_kind(site, register, settings):
    released, done = threading.Event(), threading.Event()
    register("hangs", lambda actor: released.wait(120))
    register("quick", lambda actor: done.set())
    people = [str(Person.objects.create(email=f"p{n}@example.org").pk) for n in range(settings.JOB_THREADS + 1)]
    try:
        for person in people:
            worker.run("hangs", person)
        worker.run("quick", people[0])
        assert done.wait(60)
    finally:
        released.set()
        for name in ("hangs", "quick"):
            worker._lanes.pop(name).shutdown()
        gc.collect()  # closes the threads' connections
