"""kill -9 in the middle of writes, imports, erasures, learning and a change of key.

For a long run: make test ARGS="tests/operations/test_kill.py --kill-rounds 100 -s"
"""

import http.client
import itertools
import random
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.operations import add, batch, batches, learn_after_each_turn, new_chat, notes, succeeds, turn
from tests.support.scaled import wait_for
from tests.support.server import COMMAND, Client

pytestmark = pytest.mark.own_servers
VICTIMS = [["web 0", "worker 0", "scheduler"], ["web 0"], ["worker 0"]]
FACT = "I work as a beekeeper."


class Work:
    """One person's repeated `step`. It notes only what the server has acknowledged."""

    steps_a_round = 100
    is_under_way = False

    def __init__(self, site):
        self.person, self.numbers, self.done = site.person(), itertools.count(), 0

    def repeat(self, stop):
        try:
            for _ in range(self.steps_a_round):
                if stop.is_set():
                    return
                self.step(next(self.numbers))
                self.done, self.is_under_way = self.done + 1, True
        except (OSError, http.client.HTTPException):
            assert stop.is_set()
        finally:
            self.is_under_way = True
            self.person = Client(self.person.port, self.person.token)


class Writing(Work):
    steps_a_round = 60

    def __init__(self, site):
        super().__init__(site)
        self.kept, self.deleted = {}, set()

    def step(self, number):
        note = add(self.person, f"Crate {number} holds {number * 7} bolts")
        self.kept[note["id"]] = note["text"]
        if number % 4 == 3:
            del self.kept[note["id"]]  # until the answer comes, it may be there or not
            self.person.ok("DELETE", f"notes/{note['id']}/")
            self.deleted.add(note["id"])

    def check(self):
        found = {note["id"]: note["text"] for note in notes(self.person)}
        assert not self.deleted & found.keys()
        for note, text in self.kept.items() - found.items():  # an unanswered write may have reworded or deleted it
            assert text in [wording["text"] for wording in self.person.ok("GET", f"notes/{note}/history/")["results"]]


class Importing(Work):
    steps_a_round = 8

    def __init__(self, site):
        super().__init__(site)
        self.imported = set()

    def step(self, number):
        self.person.ok("POST", "import/", batch(number))
        self.imported.add(number)

    def check(self):
        assert self.imported <= batches(self.person)


class Erasing(Work):
    def __init__(self, site):
        super().__init__(site)
        self.erased_up_to, self.said = -1, {}

    def step(self, number):
        self.person.ok("POST", "import/", batch(number))
        self.said[chat := new_chat(self.person)] = number
        turn(self.person, FACT, chat)  # its learning races the erasure
        self.person.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
        self.erased_up_to = number

    def check(self):
        learned = {self.said[note["chat"]] for note in notes(self.person) if note["chat"]}
        assert all(number > self.erased_up_to for number in batches(self.person) | learned)


class Learning(Work):
    steps_a_round = 8

    def __init__(self, site):
        super().__init__(site)
        self.projects = set()

    def step(self, number):
        project = self.person.ok("POST", "projects/", {"name": f"Hive {number}", "memory_scope": "project"})["id"]
        turn(self.person, FACT, new_chat(self.person, project=project))
        self.projects.add(project)
        time.sleep(0.15)  # so that the worker is at it for the whole round

    def learned_in(self):
        return Counter(note["project"] for note in notes(self.person))

    def check(self):
        assert set(self.learned_in().values()) <= {1}


def start_rotation(site):
    """Returns once the key file has two keys, or the whole change has been missed."""
    key_file = site.home / "master.key"
    before = key_file.stat().st_ino
    rotation = subprocess.Popen([COMMAND, "rotate-key"], env=site.env, stdout=subprocess.DEVNULL)
    wait_for(lambda: key_file.stat().st_ino != before or rotation.poll() is not None, pause=0.002)
    return rotation


def test_kill_9_loses_no_acknowledged_write_and_brings_nothing_back(install, engine, pytestconfig):
    rounds, chance = pytestconfig.getoption("--kill-rounds", None) or 3, random.Random(9)
    site = install(webs=1, **engine)
    site.start()
    site.person("--owner").ok("PATCH", "org/", {"note_limit": 10_000})
    learn_after_each_turn(site)
    works = [Writing(site), Importing(site), Erasing(site), learning := Learning(site)]
    key_file = site.home / "master.key"
    for number in range(rounds):
        stop = threading.Event()
        rotation = None
        if number % 2 == 0:
            if len(key_file.read_text().split()) > 1:
                succeeds(site, "rotate-key")
            rotation = start_rotation(site)
        with ThreadPoolExecutor(len(works)) as threads:
            running = [threads.submit(work.repeat, stop) for work in works]
            if rotation:
                time.sleep(chance.choice([0.05, 1.2]) * chance.random())  # while it moves values, or at any time
                rotation.kill()
                assert rotation.wait() in (0, -9)
            wait_for(lambda: all(work.is_under_way for work in works))
            time.sleep(chance.uniform(0, 1))
            stop.set()
            site.kill(*VICTIMS[number % len(VICTIMS)])
            for each in running:
                each.result()
        site.start()
        for work in works:
            work.check()
            work.is_under_way = False

    for work in works:
        work.step(next(work.numbers))
    for work in works:
        work.person.settle(180)
        work.check()
    assert learning.projects <= learning.learned_in().keys()
    succeeds(site, "rotate-key")
    assert "Every key, note and message opens" in succeeds(site, "doctor")
    print(f"\n{rounds} rounds. Acknowledged:", {type(work).__name__: work.done for work in works})
