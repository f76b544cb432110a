"""Makes deleted rows leave the database's files, and not only its tables.

Neither database overwrites every copy of a deleted row, so each table that loses rows is rewritten. That blocks other
requests, so the time of the rewrite depends on the table's size and on the reason for the deletion. A table of keys
has at most one row a person, and is always rewritten at once: this is what makes an erasure final at any size.
"""

import logging
import time
from datetime import datetime, timedelta
from typing import Any

from django.apps import apps
from django.db import DatabaseError, connection, transaction
from django.db.models import Max, Min, Model, QuerySet
from django.utils import timezone

from core.fields import wrapped_fields
from core.models import DeletionReason, PendingRewrite
from core.secure_delete import postgresql, sqlite

MEGABYTE = 1024 * 1024
# The largest table that is rewritten…
MAX_IN_REQUEST = 16 * MEGABYTE  # before an erasure is answered, on SQLite
MAX_BY_DAY = 64 * MEGABYTE  # in the worker's next round
MAX_BY_NIGHT = 2048 * MEGABYTE
NIGHT_GAP = timedelta(hours=2)  # as long as the night, so that a table is rewritten once in it
OVERDUE = timedelta(days=7)  # for a server that does not run at night
REST = 100  # times as long as the last rewrites took, before the worker rewrites tables of content again

log = logging.getLogger(__name__)
_rests_until = 0.0


def delete(rows: QuerySet | Model, reason: DeletionReason = DeletionReason.DELETION) -> dict[str, int]:
    """Delete rows, and schedule a rewrite of each table that loses some. Returns the counts by model."""
    with transaction.atomic(savepoint=False):
        counts = rows.delete()[1]
        schedule(*(apps.get_model(label) for label, count in counts.items() if count), reason=reason)
    return counts


def schedule(*models: type[Model], reason: DeletionReason = DeletionReason.DELETION) -> None:
    """Call this in the transaction that overwrites content or a key in these models' tables."""
    PendingRewrite.objects.bulk_create(PendingRewrite(table=model._meta.db_table, reason=reason) for model in models)
    if models and connection.vendor == "sqlite" and reason != DeletionReason.EXPIRY:
        transaction.on_commit(_rewrite_erased if reason == DeletionReason.ERASURE else sqlite.empty_log, robust=True)


def rewrite_due(is_night: bool = False) -> None:
    """The worker's round. It also finishes what a crash or a long reader has kept a request from doing."""
    global _rests_until
    start, now = time.monotonic(), timezone.now()

    def size_limit(reason: int, since: datetime) -> int:
        if now - since > (NIGHT_GAP if is_night else OVERDUE):
            return MAX_BY_NIGHT
        return MAX_BY_DAY if reason != DeletionReason.EXPIRY and start >= _rests_until else 0

    pending = _pending(PendingRewrite.objects.all())
    if _rewrite({table: size_limit(reason, since) for table, (reason, since) in pending.items()}):
        _rests_until = max(_rests_until, start + min(REST * (time.monotonic() - start), 3600))
    if connection.vendor == "sqlite":
        sqlite.empty_log()


def _rewrite_erased() -> None:
    if pending := _pending(PendingRewrite.objects.filter(reason=DeletionReason.ERASURE)):
        _rewrite(dict.fromkeys(pending, MAX_IN_REQUEST))
    sqlite.empty_log()


def _pending(rows: QuerySet[PendingRewrite]) -> dict[str, tuple[int, datetime]]:
    """Each table's strongest reason, and the time of its oldest request."""
    found = rows.values_list("table").annotate(Max("reason"), Min("requested_at"))
    return {table: (reason, since) for table, reason, since in found}


def _rewrite(size_limits: dict[str, int]) -> bool:
    """Rewrite each table that holds keys or is within its limit. Returns whether any was rewritten."""
    engine: Any = sqlite if connection.vendor == "sqlite" else postgresql
    of_keys = {model._meta.db_table for model, _ in wrapped_fields()} | {postgresql.STATISTICS}
    known = of_keys | set(connection.introspection.table_names()) if size_limits else set()
    done: dict[str, list[int]] = {}
    for table in sorted(size_limits, key=lambda table: table not in of_keys):
        limit = size_limits[table]
        if not (limit or table in of_keys):
            continue
        # Only these requests' deletions are certain to be committed before the rewrite begins.
        requests = list(PendingRewrite.objects.filter(table=table).values_list("pk", flat=True))
        try:
            if table in of_keys or (table in known and engine.fits(table, limit)):
                engine.rewrite(table)
            elif table in known and limit < MAX_BY_NIGHT:
                continue
            elif table in known:
                log.warning("%s is too large to rewrite unasked, and may hold traces of deleted rows.", table)
        except DatabaseError as error:
            log.warning("Deleted rows stay in %s until the next round (%s).", table, type(error.__cause__).__name__)
        else:
            done[table] = requests
    if done and engine is postgresql:
        postgresql.empty_log(overwrite=not of_keys.isdisjoint(done))
    finished = [pk for requests in done.values() for pk in requests]
    for start in range(0, len(finished), 900):
        PendingRewrite.objects.filter(pk__in=finished[start : start + 900]).delete()
    return bool(done)
