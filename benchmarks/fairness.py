"""One person's turns while another sends the heaviest requests of each kind, ten at a time, under a 1.5 GB cap.

FAIRNESS_SECONDS sets how long each kind is sent (20), and FAIRNESS_KINDS picks those whose names hold a word.
"""

import multiprocessing
import os
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import Any

from benchmarks.timing import Times
from benchmarks.turns import person_with, turn_taker
from tests.support import heavy_requests
from tests.support.model_server import scripted
from tests.support.server import Client, Server
from training import material

AT_ONCE = 10
SECONDS = float(os.environ.get("FAIRNESS_SECONDS", 20))
PAUSE = 0.05  # between two turns, so that a long stall is not outweighed by a burst of quick ones
KINDS = [kind for kind in heavy_requests.KINDS if os.environ.get("FAIRNESS_KINDS", "") in kind]


def send_heavily(port: int, token: str, kind: str, pipe: Any) -> None:
    """In a process of its own, which is ended with its requests still open. It reports each status."""
    os.nice(19)  # this client and its model server would be on other machines
    client = Client(port, token)
    with scripted() as models:
        for connection in client.ok("GET", "org/connections/")["results"]:
            client.ok("DELETE", f"org/connections/{connection['id']}/")
        client.ok("POST", "org/connections/", {"name": "Scripted", "base_url": models.url, "location": "local"})
        request = heavy_requests.use(heavy_requests.KINDS[kind](client), models)
        pipe.put("ready")

        def send(_: int) -> None:
            own, deadline = Client(port, token), time.monotonic() + 2 * SECONDS
            while time.monotonic() < deadline:
                with suppress(ConnectionError):
                    pipe.put(status := request.send(own))
                    time.sleep(0.5 * (status in (409, 429)))

        list(ThreadPoolExecutor(AT_ONCE).map(send, range(AT_ONCE)))


def measure(person: Client, seconds: float) -> tuple[Times, Times]:
    """The times of turns and of health checks."""
    take, health, deadline = turn_taker(person), Client(person.port), time.monotonic() + seconds
    turns, checks = Times(), Times()
    for message in cycle(material.messages(200, seed=3)):
        if time.monotonic() > deadline and len(turns) > 1:
            break
        start = time.perf_counter()
        if take(message)["withheld"]:
            raise RuntimeError("A turn went without memory.")
        turns.append(((middle := time.perf_counter()) - start) * 1000)
        health.ok("GET", "/healthz")
        checks.append((time.perf_counter() - middle) * 1000)
        time.sleep(PAUSE)
    return turns, checks


def processes(server: Server) -> list[int]:
    children = subprocess.run(["pgrep", "-P", str(server.process.pid)], capture_output=True, text=True).stdout
    return [server.process.pid, *map(int, children.split())]


def peak_megabytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def run(server: Server) -> None:
    heavy, other = server.person("--owner"), person_with(server, 1000)
    heavy.ok("PATCH", "settings/", {"include_sensitive": True, "search_past_chats": True})
    heavy.load(material.notes(3000, seed=8))
    for pid in (running := processes(server)):
        heavy_requests.cap_memory(pid)
    measure(other, 2)
    idle = measure(other, SECONDS)[0]
    print(
        "\n| While another sends | Turn p50, ms | p95, ms | Against idle | Slowest, ms | Slowest /healthz | Answers |"
    )
    print(f"|---|---|---|---|---|---|---|\n| Nothing | {idle.p50:.1f} | {idle.p95:.1f} | 1 | {max(idle):.0f} | | |")
    context = multiprocessing.get_context("spawn")
    for kind in KINDS:
        pipe = context.SimpleQueue()
        sender = context.Process(target=send_heavily, args=(server.port, heavy.token, kind, pipe))
        sender.start()
        pipe.get()
        turns, checks = measure(other, SECONDS)
        statuses: Counter[int] = Counter()
        while not pipe.empty():
            statuses[pipe.get()] += 1
        sender.kill()
        sender.join()
        answers = ", ".join(f"{count} × {status}" for status, count in sorted(statuses.items()))
        figures = (
            f"{turns.p50:.1f} | {turns.p95:.1f} | {turns.p95 / idle.p95:.1f} | {max(turns):.0f} | {max(checks):.0f}"
        )
        print(f"| {kind} | {figures} | {answers} |", flush=True)
    if processes(server) != running or "MemoryError" in server.log.read_text():
        raise RuntimeError(f"A process ran out of memory:\n{server.log.read_text()}")
    print(f"\nNo process died. At their peaks they held {' + '.join(str(peak_megabytes(pid)) for pid in running)} MB.")
