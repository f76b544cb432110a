"""What each departure from stock Django is worth: a turn on a web process that does without it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Any

from benchmarks.timing import Times, report, side_by_side
from benchmarks.turns import person_with, turn_taker
from tests.support.scaled import wait_for
from tests.support.server import Client, Server, free_port
from training import material

WITHOUT = {"nothing": "As it is", "handler": "Django's ASGI handler", "sql": "The ORM", "queue": "No queue of writers"}
WRITERS = 8


def serve_without(departure: str, port: str) -> None:
    import django
    from django.conf import settings
    from django.core.management import call_command

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if departure == "handler":
        settings.ASGI_APPLICATION = "benchmarks.departures.stock_application"
        settings.DATABASES["default"]["CONN_MAX_AGE"] = 0  # as Django's documentation requires under ASGI
    elif departure == "sql":
        _use_the_orm()
    elif departure == "queue":
        from core import sqlite_queue

        sqlite_queue.TAKES_THE_LOCK = ()  # type: ignore[assignment]
    django.setup()
    call_command("web", "--port", port)


def __getattr__(name: str) -> Any:
    if name != "stock_application":
        raise AttributeError(name)
    from django.core.asgi import get_asgi_application

    return get_asgi_application()


def _use_the_orm() -> None:
    from core import sql

    def find_row(model: Any, for_update: bool = False, defer: tuple[str, ...] = (), **equal: Any) -> Any:
        return next(iter(model.objects.defer(*defer).filter(**equal)), None)

    replacements = {
        "find_row": find_row,
        "update_row": lambda model, pk, **values: model.objects.filter(pk=pk).update(**values),
        "insert_rows": lambda rows: [row.save(force_insert=True) for row in rows],
    }
    vars(sql).update(replacements)


def _answers(port: int) -> bool:
    with suppress(OSError):
        return Client(port).send("GET", "/healthz")[0] == 200
    return False


def _writing_at_once(port: int, people: list[Client]) -> Times:
    def write(person: Client) -> list[float]:
        take, times = turn_taker(Client(port, person.token)), []
        for message in material.messages(300):
            start = time.perf_counter()
            take(message)
            times.append((time.perf_counter() - start) * 1000)
        return times

    with ThreadPoolExecutor(WRITERS) as threads:
        return Times(each for times in threads.map(write, people) for each in times)


def run(server: Server) -> None:
    person, writers = person_with(server, 1000), [server.person() for _ in range(WRITERS)]
    ports = {departure: free_port() for departure in WITHOUT}
    with ExitStack() as processes:
        for departure, port in ports.items():
            script = f"from benchmarks.departures import serve_without; serve_without({departure!r}, '{port}')"
            process = subprocess.Popen([sys.executable, "-c", script], env=server.env, stdout=subprocess.DEVNULL)
            processes.callback(process.wait)
            processes.callback(process.kill)
        wait_for(lambda: all(map(_answers, ports.values())))
        calls: dict[str, Callable[[str], Any]] = {
            WITHOUT[departure]: turn_taker(Client(port, person.token)) for departure, port in ports.items()
        }
        report("A turn, 1,000 notes", side_by_side(material.messages(500), calls))
        loaded = {WITHOUT[departure]: _writing_at_once(ports[departure], writers) for departure in ("nothing", "queue")}
        report(f"Turns of {WRITERS} people at once", loaded)
