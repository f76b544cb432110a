"""What an edited tree would do to the notes as they are now. Nothing is stored here."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID, uuid4

from accounts.actor import Actor
from core.exceptions import Refusal
from core.json import write_json
from core.pacing import give_way
from memory import scope, writing
from memory.models import Kind
from memory.note_index import NoteIndex
from memory.policy import Switches, Use
from memory.records import DecryptedNote
from memory.same_subject import find_match
from memory.scope import NoteScope, Place
from memory.validation import CheckedText
from projects import queries as projects
from transfer.formats import markdown_tree, markdown_tree_diff
from transfer.tree import stamps

CheckedTexts = dict[str, CheckedText]


class EditAction(StrEnum):
    ADD = "add"
    CHANGE = "change"
    REMOVE = "remove"
    SKIP = "skip"


@dataclass
class EditStep:
    action: EditAction
    path: str
    line: int | None
    text: str
    kind: str | None = None
    place: Place = None
    note: DecryptedNote | None = None  # The person changed or removed this note.
    matched: DecryptedNote | None = None  # This note is on the same subject, and takes the text.
    checked: CheckedText | None = None
    refusal: Refusal | None = None
    detail: str = ""

    @property
    def replaces(self) -> list[str]:
        return [note.text for note in (self.note, self.matched) if note and note.text != self.text]


@dataclass(frozen=True)
class EditPlan:
    steps: list[EditStep]
    digest: str  # It shows whether a later plan is the one that the person saw.

    @property
    def refused(self) -> list[EditStep]:
        return [step for step in self.steps if step.refusal]

    @property
    def is_hopeless(self) -> bool:
        """Return whether a line is refused for a reason that the person cannot overrule."""
        return any(step.refusal and step.refusal.code != "sensitive" for step in self.steps)

    @property
    def is_empty(self) -> bool:
        return all(step.action is EditAction.SKIP for step in self.steps)


def plan(
    actor: Actor,
    switches: Switches,
    index: NoteIndex,
    files: dict[str, str],
    keep_anyway: Collection[str] = (),
    checked: CheckedTexts | None = None,
) -> EditPlan:
    """Plan the edits. `checked` caches the results of the checks, so that a second plan need not run them again."""
    steps = _Planner(actor, switches, index, keep_anyway, {} if checked is None else checked).plan(
        markdown_tree.read_tree(files)
    )
    shown = [(s.action, s.text, s.kind, s.place, s.replaces, s.note and s.note.id) for s in steps]
    return EditPlan(steps, switches.memory.cipher.fingerprint(write_json(shown), "plan"))


class _Planner:
    def __init__(
        self, actor: Actor, switches: Switches, index: NoteIndex, keep_anyway: Collection[str], checked: CheckedTexts
    ) -> None:
        self.actor, self.switches, self.memory, self.index = actor, switches, switches.memory, index
        self.keep_anyway, self.checked = keep_anyway, checked
        self.places: dict[Place, str] = {project.pk: project.name for project in projects.visible(actor)}
        if not actor.project_id:
            self.places[None] = "the account"
        self.downloaded_at = self.memory.revision
        self.touched: set[UUID] = set()
        self.written: set[tuple[Place, str]] = set()
        self.outdated: list[EditStep] = []

    def plan(self, files: list[markdown_tree.TopicFile]) -> list[EditStep]:
        found = markdown_tree_diff.compare(files, self.held_by)
        steps = [*map(self.changed, found.changes), *map(self.added, found.additions)]
        steps += map(self.removed, found.removals)
        self.touched = {step.note.id for step in steps if step.note}
        writes = [step for step in steps if step.action in (EditAction.ADD, EditAction.CHANGE)]
        limit = self.switches.note_limit(self.actor)
        kept = self.index.count(scope.everything(self.memory))
        _require_fit(len(writes), limit + kept)  # This comes before the checks, which are slow for each line.
        for step in writes:
            give_way()
            self.check(step)
        if any(step.action is EditAction.ADD for step in steps):
            self.switches.require(Use.IMPORT)
        _require_fit(sum(map(_growth, steps)), limit - kept)
        return sorted(steps + self.outdated, key=lambda step: (step.path, step.line is None, step.line))

    def held_by(self, file: markdown_tree.TopicFile) -> list[markdown_tree.TreeNote]:
        """Return the notes that a file held when it was downloaded.

        One removed since gets a placeholder, to stay removed.
        """
        if not (stamp := stamps.read(file.stamp)):
            return []
        revision, marks = stamp
        then = NoteScope((file.place,), self.memory.cutoff, revision, for_models=True)
        wordings = self.index.wordings(then) if file.place in self.places else []
        ids = {w.text: w.note.id for w in wordings if stamps.mark(self.memory, w.text) in marks}
        for number, text in file.lines:
            if text not in ids and stamps.mark(self.memory, text) in marks:
                ids[text] = uuid4()
                detail = "Deleted or moved since the download, and stays so."
                self.outdated.append(EditStep(EditAction.SKIP, file.path, number, text, detail=detail))
        self.downloaded_at = min(self.downloaded_at, revision)
        return [
            markdown_tree.TreeNote(note_id, text, file.kind or "", False, file.place) for text, note_id in ids.items()
        ]

    def added(self, line: markdown_tree_diff.AddedLine | markdown_tree_diff.ChangedLine) -> EditStep:
        return EditStep(EditAction.ADD, line.path, line.line, line.text, line.kind, line.place)

    def changed(self, line: markdown_tree_diff.ChangedLine) -> EditStep:
        if note := self.still(line.id, line.old):
            moved = [
                *([f"Becomes {Kind(line.kind).label}."] if line.kind != note.kind else []),
                *([f"Moves to {self.places.get(line.place)}."] if line.place != note.project else []),
            ]
            return EditStep(
                EditAction.CHANGE, line.path, line.line, line.text, line.kind, line.place, note, detail=" ".join(moved)
            )
        if line.text == line.old:
            return EditStep(
                EditAction.SKIP, line.path, line.line, line.text, detail="Reworded since the download, and stays."
            )
        return self.added(line)

    def removed(self, line: markdown_tree_diff.RemovedLine) -> EditStep:
        if note := self.still(line.id, line.old):
            return EditStep(EditAction.REMOVE, line.path, None, line.old, note=note)
        return EditStep(EditAction.SKIP, line.path, None, line.old, detail="Reworded since the download, and stays.")

    def still(self, note_id: UUID, text: str) -> DecryptedNote | None:
        note = self.index.note(scope.for_managing(self.memory, self.actor), note_id)
        return note if note and note.text == text else None

    def check(self, step: EditStep) -> None:
        """Run the write path's checks. The same-subject check ignores the notes that other lines touch."""
        note, anyway = step.note, step.text in self.keep_anyway
        if step.place not in self.places:
            step.refusal, step.detail = Refusal("not_found", "This file belongs to a project that is not here."), ""
            return
        if note and (note.text, note.project) == (step.text, step.place):
            return
        repeats = self.index.repeated(scope.only(self.memory, step.place), step.place, step.text)
        is_kept = any(kept.id not in self.touched and not kept.awaiting for kept in repeats)
        if (step.place, step.text) in self.written or (is_kept and not note):
            step.action, step.detail = (
                EditAction.REMOVE if note else EditAction.SKIP,
                "Another line or note says the same.",
            )
            return
        self.written.add((step.place, step.text))
        if note and note.text == step.text:
            step.checked = writing.current_text(self.index, note, anyway)
        else:
            step.checked = self.checked[step.text] = self.checked.get(step.text) or CheckedText(step.text, anyway)
        step.refusal = step.checked.refusal(self.memory)
        if step.refusal and step.refusal.code != "sensitive":  # Choosing "Keep it anyway" must not change the plan.
            return
        matched = find_match(self.index, self.memory, step.checked, step.place, note, self.touched)[0]
        if matched and (matched.text == step.text or self.index.history(matched.id)[0].since <= self.downloaded_at):
            step.action, step.matched = EditAction.CHANGE, matched
            self.touched.add(matched.id)


def _growth(step: EditStep) -> int:
    return (step.action is EditAction.ADD) - (step.action is EditAction.REMOVE) - bool(step.note and step.matched)


def _require_fit(more: int, free: int) -> None:
    if more > max(free, 0):
        raise Refusal("limit_reached", "These files hold more notes than the limit leaves room for.")
