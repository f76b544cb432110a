import os
import uuid

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck, settings

from accounts import installation
from accounts.models import Installation
from core import jobs
from language import embedder
from providers.models import Connection
from tests.support.cast import Caller, PersonFactory
from tests.support.model_server import scripted

pytest_plugins = ["tests.support.live", "tests.support.gateway_fixtures"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    embedder.download()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skipped test is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture
def site(transactional_db):
    """A new installation."""
    cache.clear()
    installation.set_up()


@pytest.fixture
def owner(site):
    return Caller(PersonFactory(email="owner@example.org", is_owner=True))


@pytest.fixture
def ada(site):
    return Caller(PersonFactory(email="ada@example.org"))


@pytest.fixture
def stranger(site):
    return Caller(PersonFactory(email="stranger@example.org"))


@pytest.fixture
def work(site):
    """Does what the worker would: every job that is due, until none is."""

    def work():
        for _ in range(100):
            due = [(name, person) for name in jobs.JOBS for person in jobs.claim(name)]
            if not due:
                return
            for name, person in due:
                jobs.run(name, person)
        pytest.fail("A job stays due.")

    return work


@pytest.fixture
def model_server():
    with scripted() as server:
        yield server


@pytest.fixture
def connect(site, model_server):
    """Connects the scripted server, whose one model is named "scripted"."""

    def connect(location="local", **fields):
        offers = [{"name": "scripted", "window": 8192}]
        Connection.objects.create(
            name="Scripted", base_url=model_server.url, location=location, offers=offers, **fields
        )
        Installation.objects.update(catalogue=uuid.uuid4())
        return model_server

    return connect
