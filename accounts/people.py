from functools import cache
from zoneinfo import available_timezones

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from accounts import installation
from accounts.models import AuditEntry, Installation, Invitation, Person, Plan, SharedApp
from core import secure_delete
from core.exceptions import Refusal, require_confirmation
from core.models import DeletionReason


@transaction.atomic
def create(email: str, password: str | None = None, *, is_owner: bool = False, plan: Plan | None = None) -> Person:
    person = Person(email=email.strip().lower(), is_owner=is_owner)
    person.set_password(password)
    if plan:
        person.plan = plan
    try:
        person.clean_fields(exclude=["plan"])
    except ValidationError:
        raise Refusal("invalid", "That is not an e-mail address.") from None
    if Person.objects.filter(email=person.email).exists():
        raise Refusal("taken", f"There is already an account for {person.email}.")
    person.save()
    if is_owner:
        Invitation.objects.filter(email="").delete()  # The first owner's link is no longer needed.
    # Whoever made the link or ran the command vouches for the address.
    EmailAddress.objects.create(user=person, email=person.email, primary=True, verified=True)
    return person


def lock_roles() -> None:
    """Keep everyone's role and suspension as they are until the transaction ends."""
    Installation.objects.select_for_update().get()


@transaction.atomic
def set_access(person: Person, *, is_owner: bool, is_active: bool) -> None:
    """Change a person's role or suspension, and revoke what they may no longer grant.

    The caller reads the person after `lock_roles()`.
    """
    if not (is_owner and is_active):
        require_another_owner(person)
        _revoke_grants(person)
    if person.is_active and not is_active:
        person.suspension_count += 1
    person.is_owner, person.is_active = is_owner, is_active
    person.save(update_fields=["is_owner", "is_active", "suspension_count"])


def _revoke_grants(owner: Person) -> None:
    """Revoke the owner's invitations and app keys.

    Whoever has seen a key can chat as anyone who has allowed the app.
    """
    Invitation.objects.filter(made_by=owner).delete()
    SharedApp.objects.filter(key_made_by=owner).update(digest=None, key_made_by=None)


def require_another_owner(person: Person) -> None:
    lock_roles()  # Without the lock, two owners could remove each other at the same moment.
    if person.is_owner and not Person.objects.filter(is_owner=True, is_active=True).exclude(pk=person.pk).exists():
        raise Refusal("last_owner", "An installation needs an owner. Make someone else an owner first.")


@transaction.atomic
def erase(person: Person, confirm: str) -> None:
    """Delete an account and everything in it. Nothing is decrypted."""
    require_confirmation(confirm)
    require_another_owner(person)
    _revoke_grants(person)
    AuditEntry.objects.filter(owner=person.email).update(owner="")
    AuditEntry.objects.filter(subject=person.email).update(subject="")
    Invitation.objects.filter(email=person.email).delete()
    secure_delete.schedule(AuditEntry, Invitation, reason=DeletionReason.ERASURE)
    secure_delete.delete(person, DeletionReason.ERASURE)


def set_time_zone(person: Person, name: str) -> None:
    if name not in time_zones():
        raise Refusal("invalid", "time_zone: Expected a name such as Europe/Lisbon.")
    person.time_zone = name
    person.save(update_fields=["time_zone"])


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def password_link(person: Person) -> str:
    """Return a link that sets the person's password. It works once, for three days."""
    key = {"uidb36": user_pk_to_url_str(person), "key": default_token_generator.make_token(person)}
    return installation.address() + reverse("account_reset_password_from_key", kwargs=key)
