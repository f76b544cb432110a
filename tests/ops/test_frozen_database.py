"""A PostgreSQL server that stops responding gives errors within seconds. One that is only busy is waited for."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psycopg
import pytest

from tests.support import engines
from tests.support.operations import add, learn_after_each_turn, sql, texts, turn
from tests.support.scaled import Scaled, wait_for
from tests.support.server import COMMAND, Client

pytestmark = pytest.mark.own_servers
PROMPT_SECONDS = 10
DOORS = [
    ("GET", "/healthz", None),
    ("GET", "/settings/memory/", None),
    ("POST", "notes/", {"text": "I row on Sundays"}),
    ("POST", "/v1/chat/completions", {"model": "any", "messages": [{"role": "user", "content": "Hello"}]}),
    ("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "ping"}),
]


@pytest.fixture(scope="module")
def postgres(installed):
    with engines.postgres(fsync="off") as server:
        yield server


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    site = Scaled(tmp_path_factory.mktemp("site"), DATABASE_URL=postgres.new_database())
    site.start()
    learn_after_each_turn(site)
    yield site
    site.stop()


@contextmanager
def frozen(postgres):
    def send(how, pids):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, how)

    pids = [postgres.process.pid]
    try:
        send(signal.SIGSTOP, pids)
        pids += map(int, subprocess.check_output(["pgrep", "-P", str(pids[0])]).split())
        send(signal.SIGSTOP, pids)
        yield
    finally:
        send(signal.SIGCONT, pids)


def knock(person, doors):
    """Send all the requests at once. Returns their statuses, and how long the slowest took."""

    def send(door):
        return Client(person.port, person.token).send(*door, Cookie=f"remembrancer_session={'a' * 32}")[0]

    started = time.monotonic()
    with ThreadPoolExecutor(len(doors)) as threads:
        return set(threads.map(send, doors)), time.monotonic() - started


def wait_for_recovery(person):
    wait_for(lambda: person.send("GET", "/healthz")[0] == 200, PROMPT_SECONDS)


def test_every_door_gives_503_within_seconds_and_every_process_recovers(site, postgres):
    ada = site.person()
    add(ada, "My kayak is called Juniper")
    for _ in range(2):
        assert knock(ada, [("GET", "notes/", None)] * 20)[0] == {200}
        with frozen(postgres):
            statuses, seconds = knock(ada, DOORS * 4)
            assert (statuses, seconds < PROMPT_SECONDS) == ({503}, True), seconds
            statuses, seconds = knock(ada, DOORS * 4)
            assert (statuses, seconds < 2) == ({503}, True), seconds
        wait_for_recovery(ada)
    assert "Juniper" in turn(ada, "I work as a beekeeper.")["standing"]
    wait_for(lambda: any("beekeeper" in text for text in texts(ada)), 60, pause=0.5)
    assert not any("Sundays" in text for text in texts(ada))
    assert all(process.poll() is None for process in site.parts.values())


def test_a_process_with_no_open_connection_gives_503_as_soon(site, postgres):
    ada = site.person()
    sql(site, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND datid > 0")
    with frozen(postgres):
        statuses, seconds = knock(ada, DOORS * 8)
        assert (statuses, seconds < PROMPT_SECONDS) == ({503}, True), seconds
    wait_for_recovery(ada)


@pytest.mark.parametrize("refuses_connections", [False, True])
def test_a_long_wait_for_a_lock_is_not_cut_off(refuses_connections, site, postgres):
    ada, url = site.person(), site.env["DATABASE_URL"]
    allow = f"ALTER DATABASE {url.rpartition('/')[2]} ALLOW_CONNECTIONS"
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'accounts_token'::regclass"
    with ThreadPoolExecutor(1) as thread, psycopg.connect(postgres.url, autocommit=True) as admin:
        with psycopg.connect(url) as holder:
            holder.execute("LOCK TABLE accounts_token")
            answer = thread.submit(ada.send, "GET", "notes/")
            wait_for(lambda: holder.execute(waiting).fetchone())
            admin.execute(f"{allow} {not refuses_connections}")
            time.sleep(8)
            admin.execute(f"{allow} true")
            assert not answer.done()
        assert answer.result()[0] == 200


@pytest.mark.parametrize("step", ["cursor.execute('SELECT 1')", "connection.commit()", "rows.fetchone()"])
def test_a_freeze_in_the_middle_of_a_transaction_ends_the_wait(step, site, postgres):
    script = f"""
from django.db import OperationalError, connection
connection.set_autocommit(False)
cursor, rows = connection.cursor(), connection.chunked_cursor()
rows.execute('SELECT 1')
print('ready', flush=True)
input()
try:
    {step}
except OperationalError:
    print('interrupted')
"""
    command = [COMMAND, "shell", "--no-imports", "--command", script]
    with subprocess.Popen(command, env=site.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as shell:
        assert shell.stdout.readline() == "ready\n"
        with frozen(postgres):
            assert shell.communicate("\n", timeout=2 * PROMPT_SECONDS)[0] == "interrupted\n"
    wait_for_recovery(Client(site.port))
