"""Previews an edited tree, and then applies all of it or nothing."""

from collections import Counter
from collections.abc import Collection

from accounts.actor import Actor
from core.exceptions import Busy, Refusal
from core.pacing import give_way
from memory import index_cache, writing
from memory.change import NoteChange, Origin, changing
from memory.policy import Switches
from transfer.tree import planning
from transfer.tree.planning import EditAction, EditPlan, EditStep

MAX_PLANS = 5


def preview(actor: Actor, files: dict[str, str], keep_anyway: Collection[str] = ()) -> EditPlan:
    switches = Switches.of(actor)
    return planning.plan(actor, switches, index_cache.of(switches.memory), files, keep_anyway)


def apply(
    actor: Actor, files: dict[str, str], previewed: str | None = None, keep_anyway: Collection[str] = ()
) -> dict[str, int]:
    """Apply the edits. If `previewed` is a plan's digest, nothing is done unless the plan is still the same.

    Planning is slow, so it never runs under the lock. If the notes change in the meantime, it runs again.
    """
    checked: planning.CheckedTexts = {}
    for _ in range(MAX_PLANS):
        before = Switches.of(actor)
        plan = planning.plan(actor, before, index_cache.of(before.memory), files, keep_anyway, checked)
        _require_passing(plan)
        if previewed not in (None, plan.digest):
            raise Refusal("outdated", "The file or the notes have changed since the preview. Look at it again.")
        give_way()
        with changing(actor) as change:
            if change.memory.revision != before.memory.revision or not before.same_as(change.switches):
                continue
            _carry_out(change, plan.steps)
        done = Counter(step.action for step in plan.steps)
        return {"added": done[EditAction.ADD], "changed": done[EditAction.CHANGE], "removed": done[EditAction.REMOVE]}
    raise Busy("Your notes kept changing while the files were being checked. Nothing was changed. Try again.", 409)


def _require_passing(plan: EditPlan) -> None:
    failing = [{"path": s.path, "line": s.line, **s.refusal.as_dict()} for s in plan.steps if s.refusal]
    if failing:
        count = "1 line was" if len(failing) == 1 else f"{len(failing):,} lines were"
        raise Refusal(str(failing[0]["code"]), f"Nothing was changed, because {count} refused.", lines=failing)


def _carry_out(change: NoteChange, steps: list[EditStep]) -> None:
    origin, removed, drafts = Origin.of(change.actor), [], []
    changed = [
        note.id for step in steps if step.action is EditAction.CHANGE for note in (step.note, step.matched) if note
    ]
    with change.in_bulk(changed):
        for step in steps:
            if step.note and step.action is EditAction.REMOVE:
                removed.append(step.note.id)
            elif step.note:
                writing.revise(change, step.note, step.checked, step.place, step.matched, step.kind)
            elif step.checked and step.matched:
                writing.reword(change, change.fetch(step.matched.id), step.checked, origin, step.kind)
            elif step.checked:
                note = change.draft(step.checked, step.place, origin, kind=step.kind or step.checked.kind)
                drafts.append((note, step.checked))
    change.delete_for_good(removed)
    change.insert(drafts)
