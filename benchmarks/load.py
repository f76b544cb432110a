"""Turns from one client and from 32 while learning runs, the time that a start takes, and the memory in use.

LOAD_SECONDS sets how long each run lasts (60). PostgreSQL and Redis are measured too where they are installed.
"""

import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

from benchmarks.timing import Times
from tests.support import engines
from tests.support.scaled import Scaled
from tests.support.server import LOCAL, Client, Server
from training import material

CLIENTS, PEOPLE, NOTES, TURNS_A_CHAT = 32, 8, 300, 20
SECONDS = float(os.environ.get("LOAD_SECONDS", 60))
LEARN_AFTER_EACH_TURN = "Installation.objects.update(learn_when='turn')"


def converse(client: Client, seed: int, until: float) -> tuple[Times, int]:
    """The times of one client's turns, and how many failed. One message in ten holds something to learn."""
    times, failures, chat = Times(), 0, ""
    messages = material.messages(200, seed)
    messages[::10] = material.notes(20, seed)
    for number, message in enumerate(cycle(messages)):
        if (start := time.perf_counter()) > until:
            break
        if number % TURNS_A_CHAT == 0:
            chat = client.ok("POST", "chats/", {})["id"]
        status, turn = client.send("POST", f"chats/{chat}/turns/", {"message": message, "model": LOCAL})
        failures += status != 200 or turn["withheld"] is not None
        times.append((time.perf_counter() - start) * 1000)
    return times, failures


def measure(title: str, server: Server, ports: list[int]) -> None:
    server.run("shell", "--command", LEARN_AFTER_EACH_TURN).check_returncode()
    people = [server.person() for _ in range(PEOPLE)]
    for person in people:
        person.ok("PATCH", "settings/", {"include_sensitive": True})
        person.load(material.notes(NOTES))
    rates = []
    for count in (1, CLIENTS):
        clients = [Client(ports[n // PEOPLE % len(ports)], people[n % PEOPLE].token) for n in range(count)]
        until = time.perf_counter() + SECONDS
        with ThreadPoolExecutor(count) as threads:
            results = list(threads.map(converse, clients, range(100, 100 + count), [until] * count))
        times = Times(each for own, _ in results for each in own)
        rates.append(len(times) / SECONDS)
        failures = sum(failed for _, failed in results)
        figures = f"{rates[-1]:.0f} | {rates[-1] / rates[0]:.2f} | {times.p50:.1f} | {times.p95:.1f} | {failures}"
        print(f"| {title} | {count} | {figures} |", flush=True)
        for person in people:
            person.settle()


def resident_megabytes(pid: int) -> list[int]:
    """Of a process and each of its children. What they share is counted in each."""
    table = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,rss="], capture_output=True, text=True, check=True).stdout
    rows = [[int(cell) for cell in line.split()] for line in table.splitlines()]
    return [size // 1024 for own, parent, size in rows if pid in (own, parent)]


def run(server: Server) -> None:
    print("\n| Set-up | Clients | Turns a second | Ratio | p50, ms | p95, ms | Errors |\n|---|---|---|---|---|---|---|")
    measure("`serve` on SQLite", server, [server.port])
    sizes = resident_megabytes(server.process.pid)
    server.stop()
    if engines.are_installed():
        with engines.postgres() as database, engines.redis() as cache, tempfile.TemporaryDirectory() as folder:
            scaled = Scaled(Path(folder), webs=2, DATABASE_URL=database.new_database(), REDIS_URL=cache.url)
            scaled.start()
            try:
                scaled.person("--owner").ok("PATCH", "org/", {"note_limit": 10_000})
                measure("Two web processes on PostgreSQL", scaled, scaled.ports)
            finally:
                scaled.stop()
    start = time.perf_counter()
    server.start()
    print(f"\n`serve` was ready in {time.perf_counter() - start:.1f} s on a later start.")
    print(f"After the load its processes held {' + '.join(map(str, sizes))} = {sum(sizes)} MB.")
