"""Finds the unencrypted values that do not fit their field's type, and replaces each with the safest value that does.

SQLite stores any value in any column. PostgreSQL checks types, but accepts dates that Python cannot hold.
"""

import json
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import partial
from typing import Any

from django.db import connection, models
from django.db.backends.base.operations import BaseDatabaseOperations
from django.utils import timezone
from django.utils.dateparse import parse_date, parse_datetime

from ops import raw_rows
from ops.findings import Damage

BAD_CHARACTER = re.compile("[\0\ud800-\udfff]")


def find(model: type[models.Model]) -> Iterator[Damage]:
    fields = [field for field in model._meta.concrete_fields if _is_checked(field)]
    validators = [_validator(field) for field in fields]
    for address, pk, *values in raw_rows.read(model, [raw_rows.raw(field) for field in fields]) if fields else ():
        for field, is_valid, value in zip(fields, validators, values, strict=True):
            if not (field.null if value is None else is_valid(value)):
                row = raw_rows.describe(model, pk)
                if _costs_the_row(field):
                    remove = partial(raw_rows.delete, model, address)
                    yield Damage(f"{row}, whose {field.name} cannot be read", remove, "Removed")
                else:
                    yield Damage(f"the {field.name} of {row}", partial(_replace, field, address, value))


def _is_checked(field: models.Field) -> bool:
    if connection.vendor == "postgresql":
        return isinstance(field, models.DateField)
    is_reference = field.is_relation or (field.primary_key and isinstance(field, models.UUIDField))
    return not is_reference  # `damaged_references` checks those.


def _validator(field: models.Field) -> Callable[[Any], bool]:
    match field:
        case models.DateTimeField():
            return partial(_parses, parse_datetime)
        case models.DateField():
            return partial(_parses, parse_date)
        case models.JSONField():
            return partial(_parses, lambda text: [json.loads(text)])
        case models.UUIDField():
            return raw_rows.is_uuid
        case models.BooleanField():
            return lambda value: value in (0, 1)
        case models.IntegerField():
            least = BaseDatabaseOperations.integer_field_ranges[field.get_internal_type()][0]
            return lambda value: isinstance(value, int) and (value >= 0 or least < 0)
        case models.FloatField():
            return lambda value: isinstance(value, int | float)
        case models.BinaryField():
            return lambda value: isinstance(value, bytes)
        case models.CharField() | models.TextField():
            return _is_text
    return lambda value: True


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and not BAD_CHARACTER.search(value)


def _parses(parse: Callable[[str], Any], value: Any) -> bool:
    try:
        return _is_text(value) and parse(value) is not None
    except ValueError:
        return False


def _costs_the_row(field: models.Field) -> bool:
    """A date or a sealed name grants nothing, so a credential survives the repair of those."""
    is_harmless = isinstance(field, models.DateField | models.BinaryField)
    return field.model._meta.label_lower in raw_rows.CREDENTIALS and not is_harmless


def _replace(field: models.Field, address: Any, damaged: Any) -> None:
    if str(field) in raw_rows.DERIVED:
        value = raw_rows.derive(field, address)
    elif isinstance(field, models.CharField | models.TextField):
        value = _readable_text(field, damaged)
    else:
        value = field.get_db_prep_save(_replacement(field, damaged), connection)
    raw_rows.update(field, address, value)


def _readable_text(field: models.Field, damaged: Any) -> str:
    """Keep the characters that can be read, or take the nearest of the field's choices."""
    text = BAD_CHARACTER.sub(
        "?", damaged.decode(errors="replace") if isinstance(damaged, bytes) else str(damaged or "")
    )
    if choices := [str(choice) for choice, _ in field.flatchoices]:
        return next(iter(get_close_matches(text, choices)), field.get_default() or choices[0])
    return text[: field.max_length]


def _replacement(field: models.Field, damaged: Any) -> Any:
    match field:
        case models.DateField():
            return timezone.now()  # With this date no note expires early, and no invitation or session lasts longer.
        case models.BooleanField():
            return False  # Django has been reading the damaged value as False.
        case models.BinaryField():
            return str(damaged).encode(errors="surrogateescape")  # It may still decrypt.
        case _ if field.null or field.has_default():
            return field.get_default()
        case models.JSONField():
            return []
    return field.to_python(0)
