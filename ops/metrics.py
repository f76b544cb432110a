"""Prometheus metrics and the log of requests. Both name a request by its route's pattern alone."""

import logging
import time
from collections.abc import Callable, Iterator

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from accounts.models import Installation, Person
from core import jobs
from core.exceptions import STORAGE_FAILURES
from core.log_formatters import route_of
from memory.models import Note

Handler = Callable[[HttpRequest], HttpResponse]
METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
log = logging.getLogger(__name__)


class Stored(Collector):
    """Figures from the database, which every web process reports alike."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            gauges = list(self._read())
        except STORAGE_FAILURES:
            gauges = []
        yield GaugeMetricFamily("remembrancer_database_up", "Whether the database answers.", int(bool(gauges)))
        yield from gauges

    def _read(self) -> Iterator[GaugeMetricFamily]:
        seen = Installation.current().worker_seen_at
        yield GaugeMetricFamily(
            "remembrancer_worker_seen_timestamp_seconds", "A worker's last round.", seen.timestamp() if seen else 0
        )
        yield GaugeMetricFamily("remembrancer_people", "Accounts.", Person.objects.count())
        yield GaugeMetricFamily("remembrancer_notes", "Notes of all people.", Note.objects.count())
        due = GaugeMetricFamily("remembrancer_jobs_due", "People for whom a job is due or running.", labels=["name"])
        for job in jobs.JOBS.values():
            due.add_metric([job.name], job.people().count())
        yield due


REGISTRY = CollectorRegistry()
REGISTRY.register(Stored())
ProcessCollector(registry=REGISTRY)
REQUESTS = Histogram(
    "remembrancer_request_seconds",
    "Time spent on a request, without any wait for a model.",
    ["method", "route", "status"],
    registry=REGISTRY,
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)


def measure(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not (settings.METRICS_TOKEN or log.isEnabledFor(logging.INFO)):
            return get_response(request)
        start = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - start
        method = request.method if request.method in METHODS else "other"
        labels = {"method": method, "route": route_of(request), "status": response.status_code}
        REQUESTS.labels(**labels).observe(seconds)
        log.info("Request.", extra={"fields": labels | {"ms": round(seconds * 1000, 1)}})
        return response

    return middleware


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse("Give the metrics token.\n", "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(REGISTRY), CONTENT_TYPE_PLAIN_0_0_4)
