"""Runs every check of the stored data, and applies the repairs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import DataError, OperationalError, connection, transaction
from django.db.models import F, QuerySet

from accounts.actor import Actor
from accounts.models import Person
from core import secure_delete
from core.exceptions import NotFound, Unreadable
from core.sql import query
from language.embedder import ModelMissing
from memory import change
from memory.models import Memory
from ops import damage, damaged_columns, damaged_references, schema, sqlite_files
from ops.copying import consistent_read
from ops.findings import Damage

Guard = Callable[[], AbstractContextManager]


def find() -> list[Damage]:
    """Return all the damage in a migrated database. The server may change it meanwhile."""
    found = find_in_columns()
    # The ORM cannot load a row that has a damaged column. What that hides is found once the column is repaired.
    return found + find_in_encrypted(skipping_unloadable_rows if found else nullcontext)


def find_in_encrypted(guard: Guard = nullcontext) -> list[Damage]:
    """Return the values that do not decrypt. Each step runs inside `guard`."""
    found: list[Damage] = []
    with guard():
        found += damage.in_keys()
    with guard():
        for pk in _people():
            found += _find_for(pk, guard)
    return found


def find_in_columns() -> list[Damage]:
    """Return the damage to unencrypted values, in a database of any version."""
    stored = schema.stored_models()
    found = schema.damaged_history() + [each for model in stored for each in damaged_columns.find(model)]
    if connection.vendor == "sqlite":
        with consistent_read():
            found += damaged_references.find(stored)
        found += _damaged_indexes()
    return found


def repair() -> Iterator[Damage]:
    """Repair what can be repaired in a migrated database, and yield each repair once it is committed."""
    repaired, remaining = repair_columns()
    if repaired:
        _reload_notes(Memory.objects.all())
        if any(each.outcome == "Removed" for each in repaired):
            secure_delete.schedule(*schema.stored_models())
        yield from repaired
    if remaining:
        return  # Rows that have lost their keys could be mistaken for damaged ones.
    with transaction.atomic():
        repaired = _apply(list(damage.in_keys()))
    yield from repaired
    for pk in _people():
        if _find_for(pk):
            # The check runs again under the person's lock, so that no repair hits a value that has been replaced.
            with suppress(NotFound, Person.DoesNotExist):
                with transaction.atomic():
                    change.lock(Actor(Person.objects.get(pk=pk)), "notes_key")
                    repaired = _apply(_find_for(pk))
                    _reload_notes(Memory.objects.filter(pk=pk))
                yield from repaired


def repair_columns() -> tuple[list[Damage], list[Damage]]:
    """Repair the unencrypted values of a database of any version. Return what was repaired, and what remains."""
    if not find_in_columns():
        return [], []
    stored = schema.stored_models()
    with connection.constraint_checks_disabled(), transaction.atomic():
        repaired = _apply(_damaged_indexes()) if connection.vendor == "sqlite" else []
        repaired += _apply(schema.damaged_history())
        for model in stored:
            repaired += _apply(list(damaged_columns.find(model)))
        # A removed row leaves its children without a parent, so this repeats until nothing changes.
        while connection.vendor == "sqlite" and (more := _apply(_until_unrepairable(damaged_references.find(stored)))):
            repaired += more
    return repaired, find_in_columns()


@contextmanager
def skipping_unloadable_rows() -> Iterator[None]:
    """End the block quietly if one of Django's converters fails on a damaged value."""
    try:
        yield
    except (ValueError, TypeError, AttributeError, DataError, Unreadable):
        pass
    except OperationalError as error:
        if "Could not decode" not in str(error):
            raise


def _people() -> list[Any]:
    return list(Person.objects.order_by("email").values_list("pk", flat=True))


def _find_for(pk: Any, guard: Guard = nullcontext) -> list[Damage]:
    """A key and the rows under it are read at one moment, since an erasure replaces both."""
    found: list[Damage] = []
    with guard(), consistent_read():
        if person := Person.objects.only("email").filter(pk=pk).first():
            for check in damage.PERSONAL_CHECKS:
                try:
                    with guard(), suppress(Unreadable):  # `damage.in_keys` names a key that does not open.
                        found += check(person)
                except ObjectDoesNotExist:
                    return [Damage(f"the account of {person}, which has lost a key")]
    return found


def _damaged_indexes() -> list[Damage]:
    names = sorted(sqlite_files.damaged_indexes())
    return [Damage(f"the database's index {name}", partial(query, f'REINDEX "{name}"')) for name in names]


def _until_unrepairable(found: Iterable[Damage]) -> Iterator[Damage]:
    """Stop at a key that has lost its person. The notes under that key would otherwise be removed as orphans."""
    for each in found:
        if not each.repair:
            return
        yield each


def _apply(found: Iterable[Damage]) -> list[Damage]:
    repaired = []
    for each in found:
        if each.repair:
            with suppress(ModelMissing):  # A vector stays damaged until its embedding model is back.
                each.repair()
                repaired.append(each)
    return repaired


def _reload_notes(memories: QuerySet[Memory]) -> None:
    """Make the running processes drop their cached notes, which they do when this counter changes."""
    memories.update(erasures=F("erasures") + 1)
