"""Stores the crowd. Each text is checked and embedded once, and sealed for everyone who has it."""

import json
import random
from pathlib import Path

from accounts import people, tokens
from accounts.actor import Actor
from benchmarks.crowd import NOTES, PEOPLE, VISITORS
from memory import index_cache
from memory.change import Origin, changing
from memory.models import Source
from memory.validation import CheckedText
from training import material


def fill(path: str) -> None:
    pool, chance, issued = [CheckedText(text) for text in material.notes(10 * NOTES)], random.Random(1), []
    for number in range(PEOPLE):
        person = people.create(f"crowd{number}@example.org")
        with changing(Actor(person)) as change:
            change.insert(
                [(change.draft(text, None, Origin(Source.IMPORT)), text) for text in chance.sample(pool, NOTES)]
            )
        index_cache.drop(person.pk)
        issued.append(tokens.issue(person, "Benchmark"))
    Path(path).write_text(json.dumps(chance.sample(issued, VISITORS)))
