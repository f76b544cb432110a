from contextlib import suppress

from django.conf import settings
from django.db import DatabaseError, transaction

from accounts.models import Installation, Plan
from core.models import KeyCheck


@transaction.atomic
def set_up() -> None:
    """Give an empty database its settings, its one plan and the master key's check."""
    if not Installation.objects.exists():
        Installation.objects.create(pk=1, default_plan=Plan.objects.create(name="Standard"))
        KeyCheck.objects.create(value="Remembrancer")


def remember_address(url: str) -> None:
    """Store the server's URL, so that other commands print correct links."""
    with suppress(DatabaseError):  # A full disk must not stop the server from starting.
        Installation.objects.exclude(served_at=url).update(served_at=url)


def address() -> str:
    return settings.PUBLIC_URL or Installation.current().served_at
