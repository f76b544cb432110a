"""The owners' actions. Each checks the role and writes to the audit log. None reads anyone's content."""

from copy import copy
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model

from accounts import invitations, people
from accounts.actor import Actor
from accounts.models import AuditEntry, Installation, Invitation, Person, Plan
from core.exceptions import Forbidden, NotFound, Refusal

SETTINGS = ["memory_enabled", "allow_outside_models", "note_limit", "new_accounts_use_memory", "open_sign_up"]
SETTINGS += ["learn_when", "learning_model", "learning_focus", "learning_guidance"]


def require_owner(actor: Actor) -> None:
    if not actor.person.is_owner:
        raise Forbidden("Only an owner of this installation can do that.")
    actor.require_whole_account()


def lock_as_owner(actor: Actor) -> None:
    """Wait for other owners' changes to commit, then check that none of them took this owner's access away.

    An action calls this before it reads the rows that it will change.
    """
    require_owner(actor)
    people.lock_roles()
    if not Person.objects.filter(pk=actor.person.pk, is_owner=True, is_active=True).exists():
        raise Forbidden("You are no longer an owner of this installation.")


def log(actor: Actor, action: str, subject: str = "") -> None:
    AuditEntry.objects.create(owner=actor.person.email, action=action, subject=subject)


def save_changes(row: Model, values: dict[str, Any]) -> str:
    """Save the values that differ, and return them as a line for the log."""
    changed = {name: value for name, value in values.items() if getattr(row, name) != value}
    for name, value in changed.items():
        setattr(row, name, value)
    row.save(update_fields=list(changed))
    return ", ".join(f"{name.replace('_', ' ')} to {_for_log(value)}" for name, value in changed.items())


def read_settings(actor: Actor) -> dict[str, Any]:
    require_owner(actor)
    installation = Installation.current()
    return {name: getattr(installation, name) for name in SETTINGS}


@transaction.atomic
def change_settings(actor: Actor, **values: Any) -> None:
    lock_as_owner(actor)
    if changes := save_changes(Installation.current(), values):
        log(actor, f"Set {changes}")


@transaction.atomic
def invite(actor: Actor, email: str, plan: Plan | None = None, as_owner: bool = False) -> str:
    lock_as_owner(actor)
    email = email.lower()
    if Person.objects.filter(email=email).exists():
        raise Refusal("taken", f"There is already an account for {email}.")
    log(actor, "Invited an owner" if as_owner else "Invited a person", email)
    return invitations.invite(email, as_owner=as_owner, plan=plan, made_by=actor.person)


@transaction.atomic
def withdraw_invitation(actor: Actor, invitation_id: int) -> None:
    lock_as_owner(actor)
    invitation = Invitation.objects.filter(pk=invitation_id).first()
    if invitation is None:
        raise NotFound("invitation")
    invitation.delete()
    log(actor, "Withdrew an invitation", invitation.email)


def find_person(actor: Actor, person_id: UUID) -> Person:
    require_owner(actor)
    person = Person.objects.filter(pk=person_id).first()
    if person is None:
        raise NotFound("person")
    return person


@transaction.atomic
def change_person(
    actor: Actor, person_id: UUID, plan: Plan | None = None, is_owner: bool | None = None, suspended: bool | None = None
) -> None:
    """Change only the values that are given. A new plan leaves the person's notes and their retention as they are."""
    lock_as_owner(actor)
    person = find_person(actor, person_id)
    plan = plan or person.plan
    is_owner = person.is_owner if is_owner is None else is_owner
    is_active = person.is_active if suspended is None else not suspended
    actions = {
        f"Changed the plan to {plan}": plan != person.plan,
        "Made an owner" if is_owner else "Took away the owner's role": is_owner != person.is_owner,
        "Lifted a suspension" if is_active else "Suspended an account": is_active != person.is_active,
    }
    people.set_access(person, is_owner=is_owner, is_active=is_active)
    save_changes(person, {"plan": plan})
    for action in filter(actions.get, actions):
        log(actor, action, person.email)


@transaction.atomic
def remove_person(actor: Actor, person_id: UUID, confirm: str) -> None:
    lock_as_owner(actor)
    person = find_person(actor, person_id)
    log(actor, "Removed an account, and erased everything in it", person.email)
    people.erase(person, confirm)


def find_plan(actor: Actor, plan_id: int) -> Plan:
    require_owner(actor)
    plan = Plan.objects.filter(pk=plan_id).first()
    if plan is None:
        raise NotFound("plan")
    return plan


@transaction.atomic
def save_plan(actor: Actor, plan_id: int | None, **values: Any) -> None:
    lock_as_owner(actor)
    plan = Plan() if plan_id is None else find_plan(actor, plan_id)
    # Two changes can each be valid in their form, and invalid together.
    edited = copy(plan)
    for name, value in values.items():
        setattr(edited, name, value)
    try:
        edited.full_clean()
    except ValidationError as error:
        raise Refusal("invalid", " ".join([*error.messages, "Reload the page to see what has changed."])) from None
    if plan_id is None:
        edited.save()
        log(actor, f"Made the plan {edited}")
    elif changes := save_changes(plan, values):
        log(actor, f"In the plan {plan}, set {changes}")


@transaction.atomic
def delete_plan(actor: Actor, plan_id: int) -> None:
    lock_as_owner(actor)
    plan = find_plan(actor, plan_id)
    if plan.people.exists() or Installation.current().default_plan_id == plan.pk:
        raise Refusal(
            "in_use", "Move this plan's people to another, and give new accounts another, before deleting it."
        )
    plan.delete()
    log(actor, f"Deleted the plan {plan}")


def _for_log(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "none" if value in (None, "") else str(value)
