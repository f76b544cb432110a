"""Remembrancer beside mem0 and chromadb: the same embedder, notes and queries, interleaved in one process."""

from benchmarks import inside
from benchmarks.turns import person_with
from tests.support.server import Server

NOTES = 1000


def run(server: Server) -> None:
    person = person_with(server, NOTES)
    inside.call(server, "benchmarks.peers_inside", "measure", str(server.port), person.token)
