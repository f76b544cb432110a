import threading
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Person
from core import jobs
from core.models import JobLease


@pytest.fixture
def register(monkeypatch):
    def register(work):
        monkeypatch.setitem(jobs.JOBS, "test", jobs.Job("test", Person.objects.all, work, None, True, "id"))

    return register


@pytest.mark.parametrize("until", [timedelta(seconds=-1), timedelta(days=400)], ids=["lapsed", "by a wrong clock"])
def test_a_job_is_claimed_once_and_again_when_its_lease_no_longer_holds(ada, register, until):
    register(print)
    assert [jobs.claim("test"), jobs.claim("test")] == [[ada.person.pk], []]
    JobLease.objects.update(until=timezone.now() + until)
    assert jobs.claim("test") == [ada.person.pk]


def test_a_running_job_keeps_its_lease_and_a_second_message_starts_nothing(ada, register, monkeypatch):
    monkeypatch.setattr(jobs, "LEASE", timedelta(seconds=1.5))
    seen = []

    def slow(person):
        time.sleep(2)
        seen.append(jobs.claim("test"))
        jobs.run("test", person.pk)

    register(slow)
    threads = threading.active_count()
    jobs.run("test", *jobs.claim("test"))
    assert seen == [[]]
    assert threading.active_count() <= threads


def test_a_failed_job_waits_and_is_still_pending(ada, register):
    register(lambda person: 1 / 0)
    jobs.run("test", *jobs.claim("test"))
    assert JobLease.objects.get().until > timezone.now() + jobs.LEASE
    assert ada.ok("GET", "status/")["pending"] == 1
