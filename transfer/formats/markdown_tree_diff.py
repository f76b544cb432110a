"""Compares an uploaded Markdown tree with the notes that it held when it was downloaded."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from uuid import UUID

from language import pairing
from language.tidy import tidy
from transfer.formats.markdown_tree import TopicFile, TreeNote

_REWORDED, _REWORDED_AND_MOVED = 0.4, 0.6  # a line must be this similar to the note that it replaces


@dataclass(frozen=True)
class AddedLine:
    path: str
    line: int
    text: str
    kind: str | None
    place: UUID | None


@dataclass(frozen=True)
class ChangedLine:
    path: str
    line: int
    id: UUID
    old: str
    text: str
    kind: str
    place: UUID | None


@dataclass(frozen=True)
class RemovedLine:
    path: str
    id: UUID
    old: str


@dataclass(frozen=True)
class TreeDiff:
    additions: list[AddedLine]
    changes: list[ChangedLine]
    removals: list[RemovedLine]


def compare(files: list[TopicFile], base: Callable[[TopicFile], list[TreeNote]]) -> TreeDiff:
    """Find the person's edits. `base` gives the notes that a stamped file held when it was written."""
    gone: dict[UUID, tuple[str, TreeNote]] = {}
    kept: set[UUID] = set()
    new: list[AddedLine] = []
    for file in files:
        held = base(file) if file.stamp else []
        gone |= {note.id: (file.path, note) for note in held}
        written = [AddedLine(file.path, number, text, file.kind, file.place) for number, text in file.lines]
        untouched = _same_text(held, written)
        kept |= {note.id for note in untouched.values()}
        new += [line for line in written if line not in untouched]
    gone = {key: value for key, value in gone.items() if key not in kept}  # a copied file holds the same notes again

    paired = _same_text([note for _, note in gone.values()], new)
    left: dict[str, tuple[list[TreeNote], list[AddedLine]]] = defaultdict(lambda: ([], []))
    moved = {note.id for note in paired.values()}
    for path, note in gone.values():
        if note.id not in moved:
            left[path][0].append(note)
    for line in new:
        if line not in paired:
            left[line.path][1].append(line)
    for notes, written in left.values():
        paired |= _like_text(notes, written, _REWORDED)
    for note in paired.values():
        del gone[note.id]
    rest = [line for line in new if line not in paired]
    for line, note in _like_text([note for _, note in gone.values()], rest, _REWORDED_AND_MOVED).items():
        paired[line] = gone.pop(note.id)[1]

    return TreeDiff(
        [line for line in new if line not in paired],
        [change for line in new if line in paired and (change := _change(paired[line], line))],
        [RemovedLine(path, note.id, note.text) for path, note in gone.values()],
    )


def _same_text(notes: list[TreeNote], written: list[AddedLine]) -> dict[AddedLine, TreeNote]:
    waiting: dict[str, deque[TreeNote]] = defaultdict(deque)
    for note in notes:
        waiting[tidy(note.text)].append(note)
    return {line: waiting[line.text].popleft() for line in written if waiting.get(line.text)}


def _like_text(notes: list[TreeNote], written: list[AddedLine], least: float) -> dict[AddedLine, TreeNote]:
    pairs = pairing.pair([note.text for note in notes], [line.text for line in written], least)
    return {written[after]: notes[before] for before, after in pairs}


def _change(note: TreeNote, line: AddedLine) -> ChangedLine | None:
    kind = line.kind or note.kind
    if (line.text, kind, line.place) == (tidy(note.text), note.kind, note.place):
        return None
    return ChangedLine(line.path, line.line, note.id, note.text, line.text, kind, line.place)
