"""The checks on one note beside its embedding, and the built-in learner on usual and on hostile messages."""

import datetime
from functools import cache
from itertools import cycle

from benchmarks.timing import report, side_by_side
from language.embedder import embed
from language.extraction.proposals import propose
from language.kinds import pick_kind
from language.secrets import holds_secret
from language.sensitive import sensitive_topic
from language.subject import relate
from tests.support.server import Server
from training import fitting, learner, material

DAY = datetime.date(2024, 3, 10)
NEIGHBOURS = 8  # as many as a write compares
MEGABYTE = 1_000_000
PASTES = ["I live in Turin. ", "a", "I, ", '"', "<a>", "my ", ": ", "\n", "password is ", "我是"]


def run(server: Server) -> None:
    """In this process: the server is not used."""
    vector = cache(embed)
    notes = [text for _, text in fitting.read("kinds", "test")]
    others = cycle(material.notes(1000))
    for note in notes:
        vector(note)

    def check(note: str) -> None:
        holds_secret(note)
        sensitive_topic(note, vector(note))
        pick_kind(note, vector(note))
        for _ in range(NEIGHBOURS):
            relate(next(others), note, 0.5)

    report("One note", side_by_side(notes, {"Its embedding": embed, f"All checks, {NEIGHBOURS} neighbours": check}))
    messages = [learner.case(row)[2] for row in fitting.read("learner", "test")]
    calls = {"Its embedding": embed, "The built-in learner": lambda message: propose(message, DAY)}
    report("One message", side_by_side(messages, calls))
    pastes = [piece * (length // len(piece)) for piece in PASTES for length in (5900, MEGABYTE)]
    for name, some in (("5,900 characters", pastes[::2]), ("1 MB", pastes[1::2])):
        learn = {"The built-in learner": lambda message: propose(message, DAY)}
        report(f"{name} of one repeated piece", side_by_side(some * 2, learn, warm_up=0))
