from uuid import UUID

from django.db import transaction

from accounts.actor import Actor
from core import secure_delete
from core.exceptions import Refusal, require_confirmation
from core.models import DeletionReason
from projects import queries
from projects.models import MAX_INSTRUCTIONS, MAX_NAME, Project
from projects.signals import project_deleting

MAX_PROJECTS = 1000


def create(actor: Actor, name: str, instructions: str = "", memory_scope: str = Project.MemoryScope.ACCOUNT) -> Project:
    actor.require_whole_account()
    if actor.person.projects.count() >= MAX_PROJECTS:
        raise Refusal("limit_reached", f"An account can have {MAX_PROJECTS:,} projects at most.")
    project = Project(person=actor.person, memory_scope=memory_scope)
    project.name, project.instructions = _checked_name(name), _checked_instructions(instructions)
    project.save(force_insert=True)
    return project


def update(
    actor: Actor,
    project_id: UUID,
    name: str | None = None,
    instructions: str | None = None,
    memory_scope: str | None = None,
) -> Project:
    project = queries.get(actor, project_id)
    changed = []
    if memory_scope not in (None, project.memory_scope):
        actor.require_whole_account()  # A project's token must not give itself the account's notes.
        project.memory_scope = memory_scope
        changed.append("memory_scope")
    if name is not None:
        project.name = _checked_name(name)
        changed.append("sealed_name")
    if instructions is not None:
        project.instructions = _checked_instructions(instructions)
        changed.append("sealed_instructions")
    project.save(update_fields=changed)
    secure_delete.schedule(Project, reason=DeletionReason.EXPIRY)  # The table's file may still hold the old text.
    return project


@transaction.atomic
def delete(actor: Actor, project_id: UUID, confirm: str) -> dict[str, int]:
    """Delete a project with its notes, chats and tokens, and return how many notes and chats were deleted."""
    project = queries.get(actor, project_id)
    actor.require_whole_account()
    require_confirmation(confirm)
    counts = queries.counts(actor, project)
    project_deleting.send(Project, actor=actor, project=project)
    actor.person.tokens.filter(project_id=project.pk).delete()
    secure_delete.delete(project, DeletionReason.ERASURE)
    return counts


def _checked_name(name: str) -> str:
    name = " ".join(name.split(maxsplit=MAX_NAME))
    if not 0 < len(name) <= MAX_NAME:
        raise Refusal("invalid", f"A project needs a name of 1 to {MAX_NAME} characters.")
    return name


def _checked_instructions(instructions: str) -> str:
    if len(instructions) > MAX_INSTRUCTIONS:
        raise Refusal("too_long", f"A project's instructions can be {MAX_INSTRUCTIONS:,} characters at most.")
    return instructions.replace("\r\n", "\n")
