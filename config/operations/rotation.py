"""Moves everything that the master key wraps to a new one, while the servers run.

The key file holds both keys until the last value has moved, so the data opens wherever this is interrupted.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from allauth.mfa.models import Authenticator
from django.apps import apps
from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from accounts import storage, wrapping
from accounts.errors import Unreadable
from accounts.wrapping import WrappedField
from config import keys

BATCH = 200
SETTLE_SECONDS = 1  # for a value that a server had wrapped with the old key, but not yet stored


@dataclass
class Rotated:
    moved: int = 0
    damaged: int = 0  # values that no key opens, which are left as they are


def wrapped_fields() -> Iterator[tuple[type[models.Model], str]]:
    for model in apps.get_models():
        yield from ((model, field.name) for field in model._meta.fields if isinstance(field, WrappedField))


def begin() -> None:
    """Put a new key before the old one in the key file, unless an interrupted run has."""
    key = settings.MASTER_KEY
    if len(key.parts) == 1:
        keys.write(key.path, f"{keys.generate()}\n{key.value}")
        wrapping.use(key.again())


def move_all() -> Rotated:
    began = timezone.now()
    moved = _move().moved
    time.sleep(SETTLE_SECONDS)
    while storage.has_transaction_from(began):
        time.sleep(0.1)
    last = _move()
    storage.scrub_after_commit(erasure=True)
    return Rotated(moved + last.moved, last.damaged)


def finish() -> Path:
    """Leave only the new key in the key file. Returns where the old one is, which earlier backups still need."""
    key = settings.MASTER_KEY
    retired = key.path.with_name(f"retired-{timezone.now():%Y%m%d-%H%M%S}.key")
    keys.write(retired, "\n".join(key.parts[1:]))
    keys.write(key.path, key.parts[0])
    wrapping.use(key.again())
    return retired


def _move() -> Rotated:
    result = Rotated()

    def opened(stored: str) -> str | None:
        """The value, if it is yet to move."""
        if wrapping.opens(settings.MASTER_KEY.parts[:1], stored):
            return None
        try:
            value = wrapping.unwrap(stored)
        except Unreadable:
            result.damaged += 1
            return None
        result.moved += 1
        return value

    def move_field(model: type[models.Model], field: str, rows: models.QuerySet) -> None:
        for pk, stored in list(rows.values_list("pk", wrapping.as_stored(field))):
            if stored is not None and (value := opened(stored)) is not None:
                model._default_manager.filter(pk=pk).update(**{field: value})

    def rewrapped(stored: str) -> str:
        return stored if (value := opened(stored)) is None else wrapping.wrap(value)

    for model, field in wrapped_fields():
        for rows in _locked_batches(model):
            move_field(model, field, rows)
    for rows in _locked_batches(Authenticator):
        for authenticator in rows:
            if (data := _each_secret(authenticator.data, rewrapped)) != authenticator.data:
                Authenticator.objects.filter(pk=authenticator.pk).update(data=data)
    return result


def _locked_batches(model: type[models.Model]) -> Iterator[models.QuerySet]:
    """Each in a transaction. Without the lock, a key that an erasure has just replaced could be written back."""
    rest = rows = model._default_manager.order_by("pk")
    while True:
        with transaction.atomic():
            batch = list(rest.select_for_update(no_key=True).values_list("pk", flat=True)[:BATCH])
            if not batch:
                return
            yield rows.filter(pk__in=batch)
        rest = rows.filter(pk__gt=batch[-1])


def _each_secret(data: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """django-allauth keeps an app's secret, and the seed of the recovery codes, among an authenticator's data."""
    return data | {name: change(data[name]) for name in ("secret", "seed") if name in data}
