"""Past-chat search over HTTP, with 50,000 messages for one person.

The worker indexes the first thousand. The rest are copies of those, stored as it would store them.
"""

import time
from itertools import islice
from typing import Any

from benchmarks import inside
from benchmarks.timing import report, side_by_side
from language.embedder import embed
from tests.support.server import LOCAL, Client, Server
from training import history_material

INDEXED, COPIES, CHAT_LENGTH = 1000, 49, 20


def run(server: Server) -> None:
    person = server.person()
    _write_chats(person)
    start = time.perf_counter()
    person.ok("PATCH", "settings/", {"search_past_chats": True})
    person.settle()
    print(f"\nIndexing: {(time.perf_counter() - start) / INDEXED * 1000:.0f} ms a message.", flush=True)
    inside.call(server, "benchmarks.history_inside", "copy", str(COPIES))

    def search(query: str) -> Any:
        return person.ok("POST", "history/search/", {"query": query, "model": LOCAL})["results"][0]

    start = time.perf_counter()
    search("sailing in Lisbon")
    print(f"Cold search of {INDEXED * (COPIES + 1):,} messages: {time.perf_counter() - start:.2f} s.", flush=True)
    queries = [text.split(".")[0].split("?")[0] for role, text in history_material.messages(600, 2) if role == "user"]
    calls = {"Bare embedding": embed, "Warm search": search, "With a date": lambda query: search(f"{query} this year")}
    report("Past chats", side_by_side(queries, calls))

    chat = person.ok("POST", "chats/", {})["id"]

    def add(text: str) -> None:
        person.ok("POST", f"chats/{chat}/messages/", {"role": "assistant", "content": text})
        person.settle()

    times = side_by_side(
        queries[:25], {"Bare embedding": embed, "": add, "The first search after it": search}, in_order=True
    )
    report("One new message", {name: row for name, row in times.items() if name})


def _write_chats(person: Client) -> None:
    messages = ({"role": role, "content": text} for role, text in history_material.messages(INDEXED))
    while chat := list(islice(messages, CHAT_LENGTH)):
        person.ok("POST", "chats/", {"title": chat[0]["content"][:50], "messages": chat})
