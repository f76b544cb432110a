"""Reads and checks the examples in `data/`, whose README gives the format. `python -m training.dataset` counts them."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

DATA = Path(__file__).parent / "data"
LANGUAGES = "en de fr es pt it nl sv pl ru uk tr ar hi id vi zh ja ko".split()
MAX_NOTE = 240

_NOTE_WORDS = [
    "fact context preference instruction other",
    "health money religion politics sexuality ethnicity immigration crime union none",
    "lasts ages ends",
    "order plain",
]
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\"}
_SPAN = re.compile("⟦([^⟦⟧]+)⟧")


@dataclass(frozen=True)
class Task:
    labels: set[str]
    with_spans: tuple[str, ...] = ()  # the labels that need a span
    spans_optional: tuple[str, ...] = ()
    with_context: tuple[str, ...] = ()  # the labels that need a context


_LEARNED = ("person", "project", "answer", "correction", "ended")
_PAIRS = ("restates", "replaces", "ends", "distinct")
_RECALL = ("same", "search", *LANGUAGES)
TASKS = {
    "learning": Task({"none", *_LEARNED}, _LEARNED, with_context=("project", "answer", "correction")),
    "commands": Task(
        {"none", "remember", "forget", "withdraw", "earlier_chat"}, ("remember", "forget"), ("withdraw", "earlier_chat")
    ),
    "notes": Task({" ".join(words) for words in product(*map(str.split, _NOTE_WORDS))}),
    "secrets": Task({"none", "secret"}, ("secret",)),
    "pairs": Task(set(_PAIRS), with_context=_PAIRS),
    "recall": Task(set(_RECALL), with_context=_RECALL),
}


@dataclass(frozen=True)
class Example:
    language: str
    label: str
    text: str  # without its marks
    spans: tuple[tuple[int, int], ...]
    context: str


class BadExample(ValueError):
    """The message names the place and the fault, and never quotes the example."""


def read(task: str, part: str) -> list[Example]:
    """The part is "train" or "frozen"."""
    return [example for path in sorted((DATA / task).glob(f"{part}-*.tsv")) for example in read_file(path)]


def read_file(path: Path) -> Iterator[Example]:
    faults = []
    for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
        try:
            if line:
                yield parse(TASKS[path.parent.name], line)
        except BadExample as fault:
            faults.append(f"{path}, line {number}: {fault}")
    if faults:
        raise BadExample("\n".join(faults))


def parse(task: Task, line: str) -> Example:
    cells = [re.sub(r"\\([nt\\])", lambda escape: _ESCAPES[escape[1]], cell) for cell in line.split("\t")]
    if len(cells) not in (3, 4):
        raise BadExample("it needs three or four columns")
    language, label, marked, context = (*cells, "")[:4]
    found = enumerate(_SPAN.finditer(marked))
    spans = tuple((span.start() - 2 * before, span.end() - 2 * before - 2) for before, span in found)
    text = _SPAN.sub(r"\1", marked)
    faults = {
        "its language is not known": language not in LANGUAGES,
        "its label is not one of the task's": label not in task.labels,
        "it has no text": not text.strip(),
        "a mark of a span is out of place": bool(re.search("[⟦⟧]", text + context)),
        "a span is longer than a note": any(end - start > MAX_NOTE for start, end in spans),
        "its label needs a span": label in task.with_spans and not spans,
        "its label takes no span": bool(spans) and label not in task.with_spans + task.spans_optional,
        "its label needs a context": label in task.with_context and not context,
    }
    if fault := next(filter(faults.get, faults), None):
        raise BadExample(fault)
    return Example(language, label, text, spans, context)


def report(paths: list[Path]) -> None:
    groups: dict[str, list[Example]] = {}
    for path in paths:
        groups.setdefault(f"{path.parent.name}, {path.name.partition('-')[0]}", []).extend(read_file(path))
    for name, examples in groups.items():
        print(f"{name}: {len(examples):,}")
        labels = Counter(word for each in examples for word in each.label.split())
        for counts in (labels, Counter(each.language for each in examples)):
            print("   ", ", ".join(f"{value} {count}" for value, count in counts.most_common()))


if __name__ == "__main__":
    try:
        report([Path(name).resolve() for name in sys.argv[1:]] or sorted(DATA.glob("*/*.tsv")))
    except BadExample as faults:
        sys.exit(str(faults))
