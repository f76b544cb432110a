"""Keeps what is known of each model server up to date."""

import asyncio
import logging
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from uuid import UUID

from django.db import connection as database
from django.db import transaction
from django.utils import timezone

from accounts.models import Installation
from core.exceptions import STORAGE_FAILURES
from providers import discovery
from providers.client import ProviderError
from providers.models import Connection

FRESH_SECONDS = 60
WAIT_SECONDS = 2

log = logging.getLogger(__name__)
_threads = ThreadPoolExecutor(4, "discovery")
_latest: dict[UUID, tuple[float, Future]] = {}


def ask(connection: Connection) -> None:
    """Set the connection's offers, or its fault. A server that is down keeps the models that it had."""
    connection.checked_at = timezone.now()
    try:
        connection.offers, connection.fault = [asdict(offer) for offer in discovery.discover(connection)], ""
    except ProviderError as fault:
        connection.fault = fault.detail


def check(connection: Connection) -> None:
    before = connection.offers
    ask(connection)
    with transaction.atomic():
        unmoved = Connection.objects.filter(pk=connection.pk, base_url=connection.base_url)
        unmoved.update(offers=connection.offers, fault=connection.fault, checked_at=connection.checked_at)
        if connection.offers != before:
            announce_change()


def announce_change() -> None:
    Installation.objects.update(catalogue=uuid.uuid4())


def check_soon(connection: Connection, fresh_for: float = FRESH_SECONDS) -> Future | None:
    """Check in the background, unless that was done recently. Returns the running check."""
    started, running = _latest.get(connection.pk, ((connection.checked_at or connection.created_at).timestamp(), None))
    if running and not running.done():
        return running
    if time.time() - started < fresh_for:
        return None
    _latest[connection.pk] = time.time(), (running := _threads.submit(_check_by_id, connection.pk))
    return running


async def check_all(connections: list[Connection], fresh_for: float = FRESH_SECONDS) -> None:
    """Wait briefly for the servers' answers. A slower answer is still stored, for the next call."""
    if checks := [running for each in connections if (running := check_soon(each, fresh_for))]:
        await asyncio.wait([asyncio.wrap_future(running) for running in checks], timeout=WAIT_SECONDS)


def _check_by_id(connection_id: UUID) -> None:
    try:
        with suppress(Connection.DoesNotExist):
            check(Connection.objects.get(pk=connection_id))
    except STORAGE_FAILURES:
        log.exception("A model server's list of models could not be stored.")
    finally:
        database.close()
