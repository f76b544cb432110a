"""What owners do. Each action checks the role and writes to the log. None touches anyone's content."""

from typing import Any
from uuid import UUID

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


def log(actor: Actor, action: str, subject: str = "") -> None:
    AuditEntry.objects.create(owner=actor.person.email, action=action, subject=subject)


def apply(row: Model, values: dict[str, Any]) -> str:
    """Save the values that differ, and return them as a line for the log."""
    changed = {name: value for name, value in values.items() if getattr(row, name) != value}
    for name, value in changed.items():
        setattr(row, name, value)
    row.save(update_fields=list(changed))
    return ", ".join(f"{name.replace('_', ' ')} to {_spoken(value)}" for name, value in changed.items())


def read_settings(actor: Actor) -> dict[str, Any]:
    require_owner(actor)
    installation = Installation.current()
    return {name: getattr(installation, name) for name in SETTINGS}


@transaction.atomic
def change_settings(actor: Actor, **values: Any) -> None:
    require_owner(actor)
    if changes := apply(Installation.current(), values):
        log(actor, f"Set {changes}")


@transaction.atomic
def invite(actor: Actor, email: str, plan: Plan | None = None, as_owner: bool = False) -> str:
    require_owner(actor)
    email = email.lower()
    if Person.objects.filter(email=email).exists():
        raise Refusal("taken", f"There is already an account for {email}.")
    log(actor, "Invited an owner" if as_owner else "Invited a person", email)
    return invitations.invite(email, as_owner=as_owner, plan=plan)


@transaction.atomic
def withdraw_invitation(actor: Actor, invitation_id: int) -> None:
    require_owner(actor)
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
def change_person(actor: Actor, person_id: UUID, plan: Plan, is_owner: bool, suspended: bool) -> None:
    """A new plan leaves the person's notes and their retention as they are."""
    person = find_person(actor, person_id)
    if suspended or not is_owner:
        people.require_another_owner(person)
    actions = {
        f"Changed the plan to {plan}": plan != person.plan,
        "Made an owner" if is_owner else "Took away the owner's role": is_owner != person.is_owner,
        "Suspended an account" if suspended else "Lifted a suspension": suspended == person.is_active,
    }
    apply(person, {"plan": plan, "is_owner": is_owner, "is_active": not suspended})
    for action in filter(actions.get, actions):
        log(actor, action, person.email)


@transaction.atomic
def remove_person(actor: Actor, person_id: UUID, confirm: str) -> None:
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
    require_owner(actor)
    if plan_id is None:
        log(actor, f"Made the plan {Plan.objects.create(**values)}")
    elif changes := apply(plan := find_plan(actor, plan_id), values):
        log(actor, f"In the plan {plan}, set {changes}")


@transaction.atomic
def delete_plan(actor: Actor, plan_id: int) -> None:
    plan = find_plan(actor, plan_id)
    if plan.people.exists() or Installation.current().default_plan_id == plan.pk:
        raise Refusal(
            "in_use", "Move this plan's people to another, and give new accounts another, before deleting it."
        )
    plan.delete()
    log(actor, f"Deleted the plan {plan}")


def _spoken(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "none" if value in (None, "") else str(value)
