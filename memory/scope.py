"""Which notes a reader may see."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from accounts.actor import Actor
from memory.models import Memory, Note
from projects.models import Project

Place = UUID | None  # A place is a project's id, or None for the account.


@dataclass(frozen=True)
class NoteScope:
    places: tuple[Place, ...] | None  # None means every place.
    cutoff: datetime | None
    snapshot: int | None = None  # Select the wordings at this revision, or the current ones if None.
    any_time: bool = False  # Select the wordings of every revision.
    for_models: bool = False  # Exclude the wordings that await the person's approval.


def for_reading(memory: Memory, project: Project | None, snapshot: int | None = None) -> NoteScope:
    """Return the scope that a chat or a recall reads, outside projects or in one."""
    if project is None:
        return NoteScope((None,), memory.cutoff, snapshot, for_models=True)
    alone = project.memory_scope == Project.MemoryScope.PROJECT
    return NoteScope((project.pk,) if alone else (project.pk, None), memory.cutoff, snapshot, for_models=True)


def for_managing(memory: Memory, actor: Actor) -> NoteScope:
    """Return the scope that the actor may list, change and delete."""
    return NoteScope((actor.project_id,) if actor.project_id else None, memory.cutoff)


def rows(actor: Actor, memory: Memory) -> QuerySet[Note]:
    """Return the `for_managing` scope as a queryset. It excludes expired notes, even if they are not deleted yet."""
    rows = memory.notes.all()
    if memory.cutoff:
        rows = rows.filter(written_at__gte=memory.cutoff)
    return rows.filter(project=actor.project_id) if actor.project_id else rows


def only(memory: Memory, place: Place) -> NoteScope:
    return NoteScope((place,), memory.cutoff)


def everything(memory: Memory) -> NoteScope:
    return NoteScope(None, memory.cutoff)
