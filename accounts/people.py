from functools import cache
from zoneinfo import available_timezones

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from accounts import installation
from accounts.models import AuditEntry, Installation, Invitation, Person, Plan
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
    # Whoever made the link or ran the command vouches for the address.
    EmailAddress.objects.create(user=person, email=person.email, primary=True, verified=True)
    return person


def require_another_owner(person: Person) -> None:
    Installation.objects.select_for_update().get()  # or two owners could each remove the other at once
    if person.is_owner and not Person.objects.filter(is_owner=True, is_active=True).exclude(pk=person.pk).exists():
        raise Refusal("last_owner", "An installation needs an owner. Make someone else an owner first.")


@transaction.atomic
def erase(person: Person, confirm: str) -> None:
    """Delete an account and everything in it. Nothing is opened on the way."""
    require_confirmation(confirm)
    require_another_owner(person)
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
    """A link that sets the person's password. It works once, for three days."""
    key = {"uidb36": user_pk_to_url_str(person), "key": default_token_generator.make_token(person)}
    return installation.address() + reverse("account_reset_password_from_key", kwargs=key)
