from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from accounts.actor import Actor
from core.damaged_rows import readable
from core.exceptions import NotFound
from projects.models import Project

# Each app that stores rows in a project registers a function that counts them.
COUNTERS: dict[str, Callable[[Actor, Project], int]] = {}


def visible(actor: Actor) -> QuerySet[Project]:
    projects = actor.person.projects.all()
    return projects.filter(pk=actor.project_id) if actor.project_id else projects


def by_name(actor: Actor) -> list[Project]:
    return sorted(readable(visible(actor)), key=lambda project: project.name.casefold())


def names(actor: Actor, **_: Any) -> dict[UUID, str]:
    return {project.pk: project.name for project in by_name(actor)}


def get(actor: Actor, project_id: UUID) -> Project:
    project = visible(actor).filter(pk=project_id).first()
    if project is None:
        raise NotFound("project")
    return project


def resolve(actor: Actor, project_id: UUID | None) -> Project | None:
    """Return the project that the call names, or else the project that its token is tied to, or else None."""
    project_id = project_id or actor.project_id
    return get(actor, project_id) if project_id else None


def counts(actor: Actor, project: Project) -> dict[str, int]:
    return {name: count(actor, project) for name, count in COUNTERS.items()}


def describe(project: Project) -> dict[str, Any]:
    return {
        "id": project.pk,
        "name": project.name,
        "instructions": project.instructions,
        "memory_scope": project.memory_scope,
        "created_at": project.created_at,
    }


def export(actor: Actor) -> list[dict[str, Any]]:
    return [describe(project) for project in by_name(actor)]
