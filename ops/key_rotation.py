"""Moves everything that the master key wraps to a new one, while the servers run.

The key file holds both keys until the last value has moved, so the data opens wherever this is interrupted.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from allauth.mfa.models import Authenticator
from django.db import connection, models, transaction
from django.utils import timezone

from core import fields, key_files, master_key, secure_delete
from core.exceptions import Unreadable
from core.fields import wrapped_fields
from core.models import DeletionReason
from core.secure_delete import postgresql

BATCH = 200
SETTLE_SECONDS = 1  # A server may have wrapped a value with the old key, and not have stored it yet.
TWO_FACTOR_SECRETS = ("secret", "seed")  # django-allauth keeps these in an authenticator's data.


@dataclass
class RotationCounts:
    moved: int = 0
    damaged: int = 0  # No key opens these values, so they are left as they are.


def begin() -> None:
    """Put a new key before the old one in the key file, unless an interrupted run has."""
    key = master_key.current()
    if len(key.parts) == 1:
        key_files.write(key.path, f"{key_files.generate()}\n{key.value}")
        master_key.use(key.again())


def move_all() -> RotationCounts:
    moved = _move().moved
    time.sleep(SETTLE_SECONDS)
    if connection.vendor == "postgresql":
        postgresql.wait_for_older_transactions(math.inf)
    last = _move()
    secure_delete.schedule(Authenticator, *(model for model, _ in wrapped_fields()), reason=DeletionReason.ERASURE)
    return RotationCounts(moved + last.moved, last.damaged)


def finish() -> Path:
    """Leave only the new key in the key file. Return the file with the old key, which earlier backups need."""
    key = master_key.current()
    retired = key.path.with_name(f"retired-{timezone.now():%Y%m%d-%H%M%S}.key")
    key_files.write(retired, "\n".join(key.parts[1:]))
    key_files.write(key.path, key.parts[0])
    master_key.use(key.again())
    return retired


def _move() -> RotationCounts:
    result = RotationCounts()

    def unwrap_if_old(stored: str) -> str | None:
        """Return the value, or None if it is under the new key already or is damaged."""
        if master_key.can_decrypt(master_key.current().parts[:1], stored):
            return None
        try:
            value = master_key.unwrap(stored)
        except Unreadable:
            result.damaged += 1
            return None
        result.moved += 1
        return value

    def move_field(model: type[models.Model], field: str, rows: models.QuerySet) -> None:
        for pk, stored in list(rows.values_list("pk", fields.as_stored(field))):
            if stored is not None and (value := unwrap_if_old(stored)) is not None:
                model._default_manager.filter(pk=pk).update(**{field: value})

    def rewrapped(stored: str) -> str:
        return stored if (value := unwrap_if_old(stored)) is None else master_key.wrap(value)

    for model, field in wrapped_fields():
        for rows in _locked_batches(model):
            move_field(model, field, rows)
    for rows in _locked_batches(Authenticator):
        for authenticator in rows:
            if (data := _map_secrets(authenticator.data, rewrapped)) != authenticator.data:
                Authenticator.objects.filter(pk=authenticator.pk).update(data=data)
    return result


def _locked_batches(model: type[models.Model]) -> Iterator[models.QuerySet]:
    """Yield each batch in a transaction. Without the lock, a key that an erasure has replaced could be written back."""
    rest = rows = model._default_manager.order_by("pk")
    while True:
        with transaction.atomic():
            batch = list(rest.select_for_update(no_key=True).values_list("pk", flat=True)[:BATCH])
            if not batch:
                return
            yield rows.filter(pk__in=batch)
        rest = rows.filter(pk__gt=batch[-1])


def _map_secrets(data: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    return data | {name: change(data[name]) for name in TWO_FACTOR_SECRETS if name in data}
