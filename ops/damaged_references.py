"""Finds damaged primary keys and foreign keys on SQLite, and joins their rows up again where the right key is clear."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from uuid import uuid4

from django.db import models

from core.sql import query
from ops import raw_rows
from ops.findings import Damage

MAX_CHANGED_DIGITS = 4  # Two random UUIDs never differ in so few.

Models = list[type[models.Model]]


def find(stored: Models) -> Iterator[Damage]:
    """Yield the damage in the order of its repair. Each step reads the rows anew, so it sees the repairs before it."""
    foreign_keys = [f for model in stored for f in model._meta.concrete_fields if isinstance(f, models.ForeignKey)]
    for model in stored:
        if isinstance(model._meta.pk, models.UUIDField):
            for address, pk in [row for row in raw_rows.read(model, []) if not raw_rows.is_uuid(row[1])]:
                restore = partial(_restore_id, model, _referring_to(model, foreign_keys), address, pk)
                yield Damage(f"the id of {raw_rows.describe(model, pk)}", restore)
    for field in sorted(foreign_keys, key=lambda field: not field.primary_key):
        for address, pk, value in _dangling(field):
            row = raw_rows.describe(field.model, pk)
            repair = _reconnection(field, _referring_to(field.related_model, foreign_keys), address, value)
            if repair or field.primary_key:  # Such a row holds a person's key, so it is never removed.
                yield Damage(f"the {field.name} of {row}", repair)
            else:
                remove = partial(raw_rows.delete, field.model, address)
                yield Damage(f"{row}, whose {field.name} is unknown", remove, "Removed")


def _referring_to(model: Any, foreign_keys: list[models.ForeignKey]) -> list[models.ForeignKey]:
    return [field for field in foreign_keys if field.related_model is model]


def _dangling(field: models.ForeignKey) -> list[tuple]:
    parents = f'SELECT "{field.target_field.column}" FROM "{field.target_field.model._meta.db_table}"'
    is_missing = f'"{field.column}" NOT IN ({parents})'
    where = f'"{field.column}" IS NOT NULL AND {is_missing}' if field.null else f"coalesce({is_missing}, TRUE)"
    rows = raw_rows.read(field.model, [raw_rows.raw(field)], where)
    # Without a constraint, a well-formed key may rightly outlive its row.
    is_enforced = getattr(field, "db_constraint", True)
    return [row for row in rows if is_enforced or not (raw_rows.is_uuid(row[2]) or isinstance(row[2], int))]


def _restore_id(model: type[models.Model], referrers: list[models.ForeignKey], address: int, damaged: Any) -> None:
    """Take the id by which other rows still know this one."""
    orphaned = {value for field in referrers for _, _, value in _dangling(field) if raw_rows.is_uuid(value)}
    pk = _nearest(damaged, orphaned) or (orphaned.pop() if len(orphaned) == 1 else uuid4().hex)
    raw_rows.update(model._meta.pk, address, pk)


def _reconnection(
    field: models.ForeignKey, referrers: list[models.ForeignKey], address: int, value: Any
) -> Callable[[], None] | None:
    """Return the repair that gives a row its parent back, or None if the row cannot be kept."""
    parents = {pk: parent_address for parent_address, pk in raw_rows.read(field.target_field.model, [])}
    assign = partial(raw_rows.update, field, address)
    if value in parents:
        return lambda: None  # The repair of an earlier row has restored the parent's id.
    if near := _nearest(value, set(parents)):
        is_parent_damaged = raw_rows.is_uuid(value) and not any(_refers(each, near) for each in referrers)
        if is_parent_damaged and not field.target_field.is_relation:
            return partial(raw_rows.update, field.target_field, parents[near], value)
        return partial(assign, near)
    if str(field) in raw_rows.DERIVED:
        derived = raw_rows.derive(field, address)
        return partial(assign, derived) if derived in parents or (derived is None and field.null) else None
    if field.primary_key:
        childless = [pk for pk in parents if not _refers(field, pk)]
        return partial(assign, childless[0]) if len(childless) == 1 else None
    if field.model._meta.label_lower in raw_rows.CREDENTIALS:
        return None
    if field.remote_field.on_delete is models.PROTECT and parents:
        return partial(assign, min(parents))
    return partial(assign, None) if field.null else None


def _refers(field: models.ForeignKey, pk: Any) -> bool:
    return bool(query(f'SELECT 1 FROM "{field.model._meta.db_table}" WHERE "{field.column}" = %s LIMIT 1', pk))


def _nearest(damaged: Any, candidates: set[Any]) -> str | None:
    """Return the UUID that differs from a damaged one in only a few digits."""
    if isinstance(damaged, str):
        for candidate in filter(raw_rows.is_uuid, candidates):
            if len(candidate) - sum(map(str.__eq__, damaged, candidate)) <= MAX_CHANGED_DIGITS:
                return candidate
    return None
