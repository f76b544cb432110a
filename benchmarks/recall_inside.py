"""The part of the recall benchmark that calls the code itself."""

from collections.abc import Callable
from typing import Any

from accounts.actor import Actor
from benchmarks.timing import report, side_by_side
from language.embedder import embed
from language.ranking import Query
from memory import index_cache, recall, scope
from memory.models import Memory
from memory.policy import LanguageModel, Switches
from training import material

MODEL = LanguageModel("local-model", 8192, local=True)


def measure() -> None:
    for memory in Memory.objects.filter(revision__gt=0).order_by("revision"):
        times = side_by_side(material.messages(400), _calls(Actor(memory.person)))
        report(f"In the process, {memory.notes.count():,} notes", times)


def _calls(actor: Actor) -> dict[str, Callable[[str], Any]]:
    switches = Switches.of(actor)
    index, view = index_cache.of(switches.memory), scope.for_reading(switches.memory, None)
    return {
        "Bare embedding": embed,
        "Meaning and words alone": lambda message: index.nearest(view, Query(message), 5),
        "Recall, with situations": lambda message: recall.recall(switches, message, MODEL, None, 5),
        "The same, reading the switches too": lambda message: recall.recall(
            Switches.of(actor), message, MODEL, None, 5
        ),
    }
