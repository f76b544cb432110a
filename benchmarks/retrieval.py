"""Scores recall and past-chat search through the API, on a data set of your own or a public one.

`python -m benchmarks.retrieval FILE.jsonl ...` reads one person a line, in either of two forms:

{"notes": [TEXT], "queries": [{"query": TEXT, "relevant": [INDEX OF A NOTE]}]}
{"chats": [[{"id", "role", "content", "created_at"}]], "questions": [{"query": TEXT, "evidence": [ID]}]}
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from tests.support.server import LOCAL, Client, running


def hits(person: Client, case: dict[str, Any]) -> Iterator[float]:
    """For each query: whether a note that it needs is among the first five."""
    person.load(case["notes"])
    for query in case["queries"]:
        if needed := {case["notes"][number] for number in query["relevant"]}:
            found = person.ok("POST", "recall/", {"query": query["query"], "model": LOCAL})["results"]
            yield any(note["text"] in needed for note in found)


def shares(person: Client, case: dict[str, Any]) -> Iterator[float]:
    """For each question: the share of its evidence that is among the ten results."""
    names: dict[str, str] = {}
    for messages in case["chats"]:
        made = person.ok("POST", "chats/", {"messages": messages})["messages"]
        names |= {ours["id"]: theirs["id"] for ours, theirs in zip(made, messages, strict=True)}
    person.settle()
    for question in case["questions"]:
        found = person.ok("POST", "history/search/", {"query": question["query"], "model": LOCAL})["results"]
        named = {names[result["message"]] for result in found}
        yield mean(name in named for name in question["evidence"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE.jsonl")
    parser.add_argument("--model", default="", help="another embedding model")
    arguments = parser.parse_args()
    with running(REMEMBRANCER_EMBEDDING_MODEL=arguments.model) as server:
        person = server.person()
        person.ok("PATCH", "settings/", {"include_sensitive": True, "search_past_chats": True})
        for path in arguments.files:
            scores: list[float] = []
            for case in map(json.loads, path.read_text("utf-8").splitlines()):
                person.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
                figure, score = ("hit@5", hits) if "notes" in case else ("recall@10", shares)
                scores += score(person, case)
            print(f"{path.name}: {figure} {mean(scores):.3f} over {len(scores):,} queries", flush=True)


if __name__ == "__main__":
    main()
