"""A turn on a server that stores 1,000 people of 300 notes, beside one that stores a single person."""

import json

from benchmarks import inside
from benchmarks.timing import report, side_by_side
from benchmarks.turns import person_with, turn_taker
from tests.support.server import Client, Server, running
from training import material

PEOPLE, NOTES, VISITORS = 1000, 300, 105


def run(server: Server) -> None:
    listed = server.home / "tokens.json"
    inside.call(server, "benchmarks.crowd_inside", "fill", str(listed))
    visitors = [Client(server.port, token) for token in json.loads(listed.read_text())]
    newcomers = [turn_taker(visitor) for visitor in visitors]
    with running() as lone:
        regular = person_with(server, NOTES)
        new_chats = [turn_taker(regular) for _ in range(VISITORS)]
        calls = {
            "One person stored": turn_taker(person_with(lone, NOTES)),
            f"{PEOPLE:,} people stored": turn_taker(regular),
        }
        report("A warm turn", side_by_side(material.messages(400), calls))
    firsts = {
        "Warm, a later turn": calls[f"{PEOPLE:,} people stored"],
        "Warm, a chat's first turn": lambda message: new_chats.pop()(message),
        "Cold, a person's first turn": lambda message: newcomers.pop()(message),
    }
    report(f"Among {PEOPLE:,} people", side_by_side(material.messages(VISITORS, seed=5), firsts))
    print(
        f"\nThe database holds {(server.home / 'remembrancer.sqlite3').stat().st_size / PEOPLE / 1000:.0f} kB a person."
    )
