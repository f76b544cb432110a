"""Two web processes, two workers and a scheduler, on PostgreSQL and Redis."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis

from tests.support.operations import add, learn_after_each_turn, new_chat, notes, sql, texts, try_to_sign_in, turn
from tests.support.scaled import Scaled, wait_for
from tests.support.server import Client

pytestmark = pytest.mark.own_servers
RATE_LIMIT = 100


@pytest.fixture(scope="module")
def site(on_postgres, tmp_path_factory):
    """All five start at once, on an empty database and with no keys yet."""
    folder = tmp_path_factory.mktemp("site")
    site = Scaled(folder, webs=2, workers=2, REMEMBRANCER_RATE_LIMIT=str(RATE_LIMIT), **on_postgres())
    site.start()
    learn_after_each_turn(site)
    yield site
    site.stop(signal.SIGTERM)


def at_both(site, *options):
    here = site.person(*options)
    return here, Client(site.ports[1], here.token)


def test_a_deletion_an_erasure_or_a_switch_in_one_process_holds_in_the_others_next_turn(site):
    here, there = at_both(site, "--owner")
    kayak = add(here, "My kayak is called Juniper")
    add(here, "I row on Sundays")
    chat = new_chat(there)

    def standing():
        return turn(there, "Any plans?", chat)["standing"]

    assert "Juniper" in standing()
    here.ok("DELETE", f"notes/{kayak['id']}/")
    assert "Juniper" not in standing()
    switches = [("settings/", "use_memory"), ("org/", "memory_enabled"), (f"chats/{chat}/memory/", "enabled")]
    for path, switch in switches:
        assert "Sundays" in standing()
        here.ok("PATCH", path, {switch: False})
        assert standing() == ""
        here.ok("PATCH", path, {switch: True})
    here.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    assert standing() == ""
    add(here, "My oven shows Celsius")
    assert "Celsius" in turn(there, "How hot for bread?")["standing"]


def test_the_rate_limit_is_shared(site, redis):
    pair = at_both(site)
    with Redis.from_url(site.env["REDIS_URL"]) as counts:
        allowed = sum(pair[number % 2].send("GET", "settings/")[0] == 200 for number in range(3 * RATE_LIMIT))
        person = sql(site, f"SELECT id FROM accounts_person WHERE email = 'person{site.people}@example.org'")[0][0]
        minutes = [int(counts.get(key)) for key in counts.keys(f"*calls:{person}:*")]
    assert sum(minutes) == 3 * RATE_LIMIT
    assert allowed == sum(min(calls, RATE_LIMIT) for calls in minutes)


def test_without_redis_turns_and_sign_in_work_and_jobs_catch_up_later(site, redis):
    here, there = at_both(site)
    add(here, "My kayak is called Juniper")
    redis.stop(signal.SIGKILL)
    try:
        assert "Juniper" in turn(there, "I work as a beekeeper.")["standing"]
        attempts = [try_to_sign_in(site.port) for _ in range(6)]
        assert "not correct" in attempts[0][1]
        assert "Too many failed" in attempts[-1][1]
        assert here.ok("GET", "status/")["pending"]
    finally:
        redis.start()
    wait_for(lambda: any("beekeeper" in text for text in texts(here)), pause=1)


def test_a_database_restart_gives_a_clear_error_and_every_process_recovers(site, postgres):
    here, there = at_both(site)
    add(here, "My kayak is called Juniper")
    postgres.stop(signal.SIGQUIT)  # as in a crash
    try:
        status, answer = there.send("POST", "notes/", {"text": "I row on Sundays"})
        assert (status, answer["code"]) == (503, "unavailable")
        assert there.send("GET", "/healthz")[0] == 503
    finally:
        postgres.start()
    assert texts(there) == {"My kayak is called Juniper"}
    assert "Juniper" in turn(here, "I work as a beekeeper.")["standing"]
    wait_for(lambda: any("beekeeper" in text for text in texts(here)), pause=1)
    assert all(process.poll() is None for process in site.parts.values())


def test_racing_writers_in_two_processes_never_pass_the_limit(install, engine):
    site = install(webs=2, workers=0, **engine)
    site.start()
    owner = site.person("--owner")
    owner.ok("PATCH", "org/", {"note_limit": 10})

    def write(number):
        writer = Client(site.ports[number % 2], owner.token)
        project = writer.ok("POST", "projects/", {"name": f"Boat {number}"})["id"]  # so that no two are one subject
        if number % 3:
            return writer.send("POST", "notes/", {"text": "The hull is green", "project": project})
        return writer.send("POST", "import/", {"text": "The hull is green\nThe sail is red", "project": project})

    with ThreadPoolExecutor(24) as threads:
        answers = list(threads.map(write, range(48)))
    assert {answer["code"] for status, answer in answers if status >= 300} == {"limit_reached"}
    assert sum(answer.get("added", 1) for status, answer in answers if status < 300) == len(notes(owner)) == 10
