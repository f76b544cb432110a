"""An edited tree comes back: first as a preview, and then all of it or nothing."""

from collections import Counter
from collections.abc import Collection

from accounts.actor import Actor
from core.exceptions import Refusal
from memory import index_cache, writing
from memory.change import NoteChange, Origin, changing
from memory.policy import Switches
from transfer.tree import planning
from transfer.tree.planning import EditAction, EditPlan, EditStep


def preview(actor: Actor, files: dict[str, str], keep_anyway: Collection[str] = ()) -> EditPlan:
    switches = Switches.of(actor)
    return planning.plan(actor, switches, index_cache.of(switches.memory), files, keep_anyway)


def apply(
    actor: Actor, files: dict[str, str], previewed: str | None = None, keep_anyway: Collection[str] = ()
) -> dict[str, int]:
    """With `previewed`, the digest of a plan, nothing is done unless that plan still holds."""
    before = Switches.of(actor)
    plan = planning.plan(actor, before, index_cache.of(before.memory), files, keep_anyway)
    with changing(actor) as change:
        if _state(change.switches) != _state(before):  # the checks take a while, so they ran before the lock
            plan = planning.plan(actor, change.switches, change.index, files, keep_anyway)
        _require_passing(plan)
        if previewed not in (None, plan.digest):
            raise Refusal("outdated", "The file or the notes have changed since the preview. Look at it again.")
        _carry_out(change, plan.steps)
    done = Counter(step.action for step in plan.steps)
    return {"added": done[EditAction.ADD], "changed": done[EditAction.CHANGE], "removed": done[EditAction.REMOVE]}


def _state(switches: Switches) -> tuple:
    memory = switches.memory
    return memory.revision, memory.erasures, memory.include_sensitive, switches.installation.memory_enabled


def _require_passing(plan: EditPlan) -> None:
    failing = [{"path": s.path, "line": s.line, **s.refusal.as_dict()} for s in plan.steps if s.refusal]
    if failing:
        count = "1 line was" if len(failing) == 1 else f"{len(failing):,} lines were"
        raise Refusal(str(failing[0]["code"]), f"Nothing was changed, because {count} refused.", lines=failing)


def _carry_out(change: NoteChange, steps: list[EditStep]) -> None:
    origin, removed, drafts = Origin.of(change.actor), [], []
    for step in steps:
        if step.note and step.action is EditAction.REMOVE:
            removed.append(step.note.id)
        elif step.note:
            writing.revise(change, step.note, step.checked, step.place, step.twin, step.kind)
        elif step.checked and step.twin:
            writing.reword(change, change.fetch(step.twin.id), step.checked, origin, step.kind)
        elif step.checked:
            note = change.draft(step.checked, step.place, origin, kind=step.kind or step.checked.kind)
            drafts.append((note, step.checked))
    change.delete_for_good(removed)
    change.insert(drafts)
