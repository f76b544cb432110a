"""Single-use links that make an account."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts import installation, people
from accounts.models import Invitation, Person, Plan
from accounts.tokens import digest
from core.exceptions import NotFound

LIFETIME = timedelta(days=7)


@transaction.atomic
def invite(email: str, *, as_owner: bool = False, plan: Plan | None = None, made_by: Person | None = None) -> str:
    """Return a new link for this address. It replaces any earlier one."""
    secret, expires_at = secrets.token_urlsafe(32), timezone.now() + LIFETIME
    Invitation.objects.filter(email=email).delete()
    Invitation.objects.create(
        digest=digest(secret), email=email, as_owner=as_owner, plan=plan, made_by=made_by, expires_at=expires_at
    )
    return installation.address() + reverse("join", args=[secret])


def first_owner_link() -> str | None:
    return None if _has_owner() else invite("", as_owner=True)


def open_invitations() -> QuerySet[Invitation]:
    invitations = Invitation.objects.filter(expires_at__gt=timezone.now())
    invitations = invitations.filter(Q(made_by=None) | Q(made_by__is_owner=True, made_by__is_active=True))
    invitations = invitations.exclude(email__in=Person.objects.values("email"))
    return invitations.exclude(email="") if _has_owner() else invitations


def find(secret: str) -> Invitation:
    invitation = open_invitations().filter(digest=digest(secret)).first()
    if invitation is None:
        raise NotFound("invitation")
    return invitation


@transaction.atomic
def accept(secret: str, email: str, password: str) -> Person:
    invitation = find(secret)
    if not claim(invitation):
        raise NotFound("invitation")
    return people.create(invitation.email or email, password, is_owner=invitation.as_owner, plan=invitation.plan)


def claim(invitation: Invitation) -> bool:
    """Use the invitation up. This returns False if another request has just used or revoked it."""
    return bool(invitation.delete()[0])


def _has_owner() -> bool:
    return Person.objects.filter(is_owner=True).exists()
