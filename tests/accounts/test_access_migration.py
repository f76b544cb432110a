"""The upgrade ends the access that should have ended, and no other."""

from datetime import timedelta

import pytest
from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.auth.base_user import AbstractBaseUser
from django.core.management import call_command
from django.utils import timezone

from accounts import invitations
from accounts.models import AuditEntry, Invitation, Person
from tests.support.cast import PersonFactory


def upgrade():
    """Drop the new columns with what they hold, and add them again."""
    try:
        call_command("migrate", "accounts", "0005", verbosity=0)
    finally:
        call_command("migrate", verbosity=0)


def test_only_people_who_are_suspended_are_signed_out(ada, stranger):
    hers, his = ada.signed_in(), stranger.signed_in()
    assert hers.session[HASH_SESSION_KEY] == AbstractBaseUser.get_session_auth_hash(ada.person)
    Person.objects.filter(pk=stranger.person.pk).update(is_active=False)
    upgrade()
    Person.objects.update(is_active=True)
    assert (hers.get("/settings/").status_code, his.get("/settings/").status_code) == (200, 302)


def test_an_invitation_stays_only_if_its_maker_has_been_an_active_owner_ever_since(owner):
    for name in ("demoted", "suspended", "restored"):
        PersonFactory(email=f"{name}@example.org", is_owner=name != "demoted")
    Person.objects.filter(email="suspended@example.org").update(is_active=False)
    yesterday = timezone.now() - timedelta(days=1)
    for name in ("owner", "demoted", "suspended", "restored", "removed"):
        invitations.invite(email := f"guest-of-{name}@example.org", as_owner=True)
        AuditEntry.objects.create(owner=owner.person.email, action="Invited an owner", subject=email, at=yesterday)
        maker = "" if name == "removed" else f"{name}@example.org"
        AuditEntry.objects.create(owner=maker, action="Invited an owner", subject=email)
    AuditEntry.objects.create(action="Took away the owner's role", subject="restored@example.org")
    invitations.invite("not-in-the-log@example.org")
    invitations.invite("", as_owner=True)
    upgrade()
    assert list(Invitation.objects.values_list("email", "made_by")) == [("guest-of-owner@example.org", owner.person.pk)]


@pytest.mark.usefixtures("site")
def test_the_first_owners_link_stays_while_there_is_no_owner():
    secret = invitations.first_owner_link().split("/")[-2]
    upgrade()
    assert invitations.find(secret).as_owner
