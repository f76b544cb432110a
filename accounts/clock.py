"""The clock for deleting expired content. If the system clock jumps ahead, content is hidden but not deleted."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Min, Q
from django.utils import timezone

from accounts.models import ClockJump, Installation
from core.sql import find_row

# A longer gap between heartbeats is a jump. A server that was switched off looks like one too.
MAX_STEP = timedelta(hours=1)
ROUNDS_TO_LAST = 24 * 60  # A jump is trusted after a day of heartbeats.


def trusted_now() -> datetime:
    """Return the current time or, after a jump that is not trusted yet, the time before the jump."""
    now, seen = timezone.now(), Installation.current().worker_seen_at
    not_yet_recorded = seen if seen and now - seen > MAX_STEP else None
    return min(filter(None, [now, not_yet_recorded, ClockJump.objects.aggregate(first=Min("before"))["first"]]))


@transaction.atomic
def record_round() -> None:
    now = timezone.now()
    installation = find_row(Installation, pk=1, for_update=True)
    seen = installation and installation.worker_seen_at
    # Delete the jumps that are now trusted or have been reversed.
    ClockJump.objects.filter(Q(rounds_left__lte=1) | Q(after__gt=now + MAX_STEP)).delete()
    ClockJump.objects.update(rounds_left=F("rounds_left") - 1)
    if seen and now - seen > MAX_STEP:
        ClockJump.objects.create(before=seen, after=now, rounds_left=ROUNDS_TO_LAST)
    Installation.objects.update(worker_seen_at=now)
