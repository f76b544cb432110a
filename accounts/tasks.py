from zoneinfo import ZoneInfo

from celery import shared_task
from django.utils import timezone

from accounts import clock
from accounts.models import Invitation, Person
from accounts.sessions import SessionStore
from core import secure_delete

NIGHT_HOURS = (3, 4)


@shared_task
def heartbeat() -> None:
    """Show that a worker is alive, and delete expired sessions and invitations."""
    clock.record_round()
    SessionStore.clear_expired()
    Invitation.objects.filter(expires_at__lt=clock.trusted_now()).delete()


@shared_task
def rewrite_tables() -> None:
    """Rewrite the tables that are due. Night is judged in the time zone of the longest-serving owner."""
    zone = Person.objects.filter(is_owner=True).order_by("created_at").values_list("time_zone", flat=True).first()
    secure_delete.rewrite_due(is_night=timezone.localtime(timezone=ZoneInfo(zone or "UTC")).hour in NIGHT_HOURS)
