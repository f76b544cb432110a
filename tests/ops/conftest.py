"""Real processes, each test module's on a database of its own."""

import itertools

import pytest

from tests.support import engines
from tests.support.scaled import Scaled
from tests.support.server import Server


def pytest_addoption(parser):
    parser.addoption("--kill-rounds", type=int, help="how many rounds of kill -9 each database gets")


@pytest.fixture(scope="session")
def installed():
    if not engines.are_installed():
        pytest.skip("PostgreSQL and Redis are not installed.")


@pytest.fixture(scope="session")
def postgres(installed):
    with engines.postgres(fsync="off", wal_recycle="off") as server:
        yield server


@pytest.fixture(scope="module")
def redis(installed):
    with engines.redis() as server:
        yield server


@pytest.fixture(scope="module")
def on_postgres(postgres, redis):
    """Gives the settings for an empty database and an empty Redis database."""
    numbers = itertools.count()
    return lambda: {"DATABASE_URL": postgres.new_database(), "REDIS_URL": f"{redis.url[:-1]}{next(numbers)}"}


@pytest.fixture(params=["sqlite", "postgresql"])
def engine(request):
    """The settings for an empty database of each kind."""
    return {} if request.param == "sqlite" else request.getfixturevalue("on_postgres")()


@pytest.fixture
def install(tmp_path_factory):
    """Makes an installation that has not been started: `serve`, or with `webs` its parts apart."""
    made = []

    def install(**settings):
        made.append((Scaled if "webs" in settings else Server)(tmp_path_factory.mktemp("site"), **settings))
        return made[-1]

    yield install
    for server in made:
        if isinstance(server, Scaled) or hasattr(server, "process"):
            server.stop()
