"""The time that expired content is destroyed by. A clock that jumps ahead hides it, but must not destroy it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Min, Q
from django.utils import timezone

from accounts.models import ClockJump, Installation

LONGEST_STEP = timedelta(hours=1)  # between two rounds; a server that was switched off looks like a jump too
ROUNDS_TO_LAST = 24 * 60  # a day of the worker's rounds


def trusted_now() -> datetime:
    """Now or, after a jump that has not lasted yet, the time before it."""
    now, seen = timezone.now(), Installation.objects.values_list("worker_seen_at", flat=True).first()
    not_yet_recorded = seen if seen and now - seen > LONGEST_STEP else None
    return min(filter(None, [now, not_yet_recorded, ClockJump.objects.aggregate(first=Min("before"))["first"]]))


@transaction.atomic
def record_round() -> None:
    now = timezone.now()
    seen = Installation.objects.select_for_update().values_list("worker_seen_at", flat=True).first()
    ClockJump.objects.filter(Q(rounds_left__lte=1) | Q(after__gt=now + LONGEST_STEP)).delete()  # lasted, or undone
    ClockJump.objects.update(rounds_left=F("rounds_left") - 1)
    if seen and now - seen > LONGEST_STEP:
        ClockJump.objects.create(before=seen, after=now, rounds_left=ROUNDS_TO_LAST)
    Installation.objects.update(worker_seen_at=now)
