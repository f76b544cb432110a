"""A whole turn over HTTP, its writes included, beside the bare embedding of its message."""

from collections.abc import Callable
from typing import Any

from benchmarks.timing import report, side_by_side
from language.embedder import embed
from tests.support.server import LOCAL, Client, Server
from training import material


def person_with(server: Server, count: int) -> Client:
    person = server.person()
    person.ok("PATCH", "settings/", {"include_sensitive": True})
    person.load(material.notes(count))
    person.settle()
    return person


def turn_taker(person: Client) -> Callable[[str], Any]:
    chat = person.ok("POST", "chats/", {})["id"]
    return lambda message: person.ok("POST", f"chats/{chat}/turns/", {"message": message, "model": LOCAL})


def run(server: Server) -> None:
    calls: dict[str, Callable[[str], Any]] = {"Bare embedding": embed}
    for count in (10, 300, 1000, 10_000):
        calls[f"Turn, {count:,} notes"] = turn_taker(person_with(server, count))
    report("A turn over HTTP", side_by_side(material.messages(400), calls))

    person, messages = person_with(server, 300), material.messages(505, seed=4)
    late, early = turn_taker(person), [turn_taker(person) for _ in range(150)]
    for message in messages:
        late(message)
    for take in early:
        take(messages[0])
    ages = {"Turn 2": lambda message: early.pop()(message), "Turn 500 and later": late}
    report("A chat's length, 300 notes", side_by_side(messages[:150], ages))
