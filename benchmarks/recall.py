"""Recall of notes: in the process, on a person's first turn, and for a long message."""

from benchmarks import inside
from benchmarks.timing import report, side_by_side
from benchmarks.turns import person_with, turn_taker
from tests.support.server import Server
from training import material

LONG = 20_000  # characters


def run(server: Server) -> None:
    for count in (1000, 10_000):
        person_with(server, count)
    inside.call(server, "benchmarks.recall_inside", "measure")

    person = person_with(server, 300)
    turn, messages = turn_taker(person), material.messages(200)
    filler = " ".join(material.messages(LONG // 50, seed=3))
    calls = {"Short": turn, f"{LONG:,} characters": lambda message: turn(f"{message} {filler}"[:LONG])}
    report("A turn's message, 300 notes", side_by_side(messages, calls))

    # Erasing a project's notes, of which there are none, makes every process open the person's index again.
    erasure = {"confirm": "DELETE", "scope": "project", "project": person.ok("POST", "projects/", {"name": "P"})["id"]}
    new_chats = iter([turn_taker(person) for _ in range(120)])
    steps = {
        "Warm, a later turn": turn,
        "Warm, a chat's first turn": lambda message: next(new_chats)(message),
        "": lambda _: person.ok("POST", "erase/", erasure),
        "Cold, a chat's first turn": lambda message: next(new_chats)(message),
    }
    times = side_by_side(messages[:60], steps, in_order=True)
    report("A person's index, 300 notes", {name: row for name, row in times.items() if name})
