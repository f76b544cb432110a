"""The counts and health checks of the overview page. They read no encrypted column."""

import shutil
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db import connection
from django.db.models import Count, QuerySet
from django.db.models.functions import TruncDate
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Installation, Person
from chats.models import Chat
from console.actions import require_owner
from core import jobs
from language import embedder
from memory.models import Memory, Note

DAYS = 30
WORKER_LATE = timedelta(minutes=3)
LOW_DISK = 500 * 1024 * 1024


@dataclass(frozen=True)
class HealthCheck:
    name: str
    ok: bool
    detail: str


@dataclass(frozen=True)
class Chart:
    title: str
    counts: dict[date, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def peak(self) -> int:
        return max(self.counts.values())

    @property
    def bars(self) -> list[dict[str, Any]]:
        """Return the bars' positions in an SVG view box of 300 by 80."""
        heights = {day: max(1, round(80 * count / (self.peak or 1))) for day, count in self.counts.items()}
        return [
            {"day": day, "count": self.counts[day], "x": 10 * place, "y": 80 - height, "height": height}
            for place, (day, height) in enumerate(heights.items())
        ]


def overview(actor: Actor) -> dict[str, Any]:
    require_owner(actor)
    return {
        "counts": {
            "People": Person.objects.count(),
            "Using memory": Memory.objects.filter(use_memory=True).count(),
            "Notes": Note.objects.count(),
            "Chats": Chat.objects.count(),
        },
        "charts": [_daily("New notes", Note.objects.all()), _daily("New chats", Chat.objects.all())],
        "checks": _health(),
    }


def _daily(title: str, rows: QuerySet) -> Chart:
    days = [timezone.localdate() - timedelta(days=ago) for ago in reversed(range(DAYS))]
    recent = rows.filter(created_at__gte=timezone.now() - timedelta(days=DAYS))
    counts = dict(recent.values_list(TruncDate("created_at")).annotate(Count("pk")))
    return Chart(title, {day: counts.get(day, 0) for day in days})


def _health() -> list[HealthCheck]:
    seen = Installation.current().worker_seen_at
    alive = seen is not None and timezone.now() - seen < WORKER_LATE
    worker = f"Last seen {naturaltime(seen)}." if seen else "Not seen yet."
    due = sum(job.people().count() for job in jobs.JOBS.values())
    free = shutil.disk_usage(settings.HOME).free
    return [
        HealthCheck("Database", True, f"{connection.display_name} answers."),
        HealthCheck("Embedding model", embedder.is_downloaded(), embedder.MODEL),
        HealthCheck("Worker", alive, f"{worker} Jobs due: {due:,}." + ("" if alive else " Restart the server.")),
        HealthCheck("Disk", free > LOW_DISK, f"{filesizeformat(free)} free for the data folder."),
    ]
