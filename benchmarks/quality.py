"""Scores the checks and the learner through the API, on the model-labelled test halves in training/examples.

`python -m benchmarks.quality --url URL --model NAME` scores a language model as the learner. It takes the server's key,
if it needs one, from LEARNING_API_KEY.
"""

import argparse
import os
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from tests.support.server import Client, Server, running
from training import fitting, learner, secrets

Figures = dict[str, list[bool]]
Suites = dict[str, Callable[[Client], Figures]]
LONGEST_NOTE = 140  # a copy of the whole request is no note, even where it holds the fact


def secret_guard(person: Client) -> Figures:
    return _refusals(person, secrets.examples("test"), "secret")


def sensitive_guard(person: Client) -> Figures:
    person.ok("PATCH", "settings/", {"include_sensitive": False})
    rows = fitting.read("sensitive", "test")
    return _refusals(person, [(text, label not in ("lookalike", "everyday")) for label, _, text in rows], "sensitive")


def kinds(person: Client) -> Figures:
    rows = fitting.read("kinds", "test")
    return {"right": [_add_alone(person, text).get("kind") == kind for kind, text in rows]}


def same_subject(person: Client) -> Figures:
    names = {"distinct": "look-alikes both kept", "restates": "rewordings merged", "overturns": "replacements applied"}
    figures: Figures = defaultdict(list)
    for relation, old, new in fitting.read("pairs", "test"):
        for text in (old, new):
            person.send("POST", "notes/", {"text": text})
        kept = _take_notes(person)
        right = {"distinct": len(kept) == 2, "restates": len(kept) == 1, "overturns": kept == [new]}
        figures[names[relation]].append(right[relation])
    return figures


def learning(person: Client, most: int | None = None) -> Figures:
    """Only a chat's last message is labelled, so notes from the turns before it are not counted."""
    figures: Figures = {"precision": [], "recall": []}
    for row in fitting.read("learner", "test")[:most]:
        facts, earlier, message = learner.case(row)
        turns = [{"role": role, "content": text} for role, text in [*earlier, ("user", message)]]
        chat = person.ok("POST", "chats/", {"messages": turns})
        while not person.ok("POST", f"chats/{chat['id']}/learn/")["done"]:
            time.sleep(0.5)
        notes = _take_notes(person, chat["messages"][-1]["id"])
        holding = [[_is_note(note) and learner.holds(note, fact) for fact in facts] for note in notes]
        figures["precision"] += map(any, holding)
        figures["recall"] += [any(note[at] for note in holding) for at in range(len(facts))]
    return figures


SUITES: Suites = {
    "Secrets": secret_guard,
    "Sensitive topics": sensitive_guard,
    "Kinds": kinds,
    "Same subject": same_subject,
    "Learning": learning,
}


def run(server: Server) -> None:
    _score(server, SUITES)


def _score(server: Server, suites: Suites) -> None:
    print("\n| Quality | Share | Count |\n|---|---|---|")
    for name, suite in suites.items():
        person = server.person()
        person.ok("PATCH", "settings/", {"include_sensitive": True})
        for figure, outcomes in suite(person).items():
            share = f"{sum(outcomes) / len(outcomes):.3f}" if outcomes else "none"
            print(f"| {name}: {figure} | {share} | {sum(outcomes)} of {len(outcomes)} |", flush=True)


def _refusals(person: Client, cases: list[tuple[str, bool]], code: str) -> Figures:
    figures: Figures = {"caught": [], "falsely refused": []}
    for text, should in cases:
        figures["caught" if should else "falsely refused"].append(_add_alone(person, text).get("code") == code)
    return figures


def _add_alone(person: Client, text: str) -> dict[str, Any]:
    """The note, or the refusal, that this text gets in an empty memory."""
    status, answer = person.send("POST", "notes/", {"text": text})
    if status < 300:
        person.ok("DELETE", f"notes/{answer['id']}/")
    elif status != 400:
        raise RuntimeError(f"POST notes/: {status}")
    return answer


def _take_notes(person: Client, message: str | None = None) -> list[str]:
    """The notes' texts, which are then erased."""
    notes = person.ok("GET", "notes/")["results"]
    person.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    return [note["text"] for note in notes if note["message"] == message]


def _is_note(text: str) -> bool:
    return len(text) <= LONGEST_NOTE and "?" not in text


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("--url", required=True, help="such as http://localhost:11434/v1")
    parser.add_argument("--model", required=True)
    parser.add_argument("--most", type=int, help="stop after this many messages")
    options = parser.parse_args()
    with running() as server:
        owner = server.person("--owner")
        connection = {"name": "Trial", "base_url": options.url, "api_key": os.environ.get("LEARNING_API_KEY", "")}
        owner.ok("POST", "org/connections/", connection | {"location": "local"})  # the messages are made up
        if options.model not in (offered := [model["id"] for model in owner.ok("GET", "/v1/models")["data"]]):
            parser.error(f"that server offers {', '.join(offered) or 'no model'}")
        owner.ok("PATCH", "org/", {"learning_model": options.model})
        _score(server, {"Learning": lambda person: learning(person, options.most)})
        log = server.log.read_text()
    print(f"\nFailed requests to the model: {log.count('The learning model failed')}.")
    print(f"Chats left to the built-in learner: {log.count('on try 4')}.")


if __name__ == "__main__":
    main()
