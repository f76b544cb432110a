"""Model fields whose values are stored encrypted."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from django.apps import apps
from django.core.exceptions import FieldError
from django.db import models
from django.db.models.functions import Cast

from core import master_key


class SealedText(property):
    """A model's text attribute `x`, stored in its column `sealed_x` under the content key of its `person`."""

    def __set_name__(self, model: type, name: str) -> None:
        self.column = f"sealed_{name}"
        self.purpose = f"{model.__name__.lower()} {name}"

    def __get__(self, row: Any, model: type | None = None) -> Any:
        if row is None:
            return self
        sealed = getattr(row, self.column)
        return row.person.keyring.cipher.open(sealed, self.purpose).decode() if sealed else ""

    def __set__(self, row: Any, text: str) -> None:
        setattr(row, self.column, row.person.keyring.cipher.seal(text.encode(), self.purpose) if text else b"")


class WrappedField(models.TextField):
    """A key or a credential, stored under the master key. A wrong key, an expression or a filter raises an error."""

    if TYPE_CHECKING:

        def __get__(self, row: Any, model: Any) -> Any: ...
        def __set__(self, row: Any, value: str) -> None: ...

    def from_db_value(self, value: str | None, *args: Any) -> str | None:
        return None if value is None else master_key.unwrap(value)

    def get_db_prep_save(self, value: Any, connection: Any) -> str | None:
        if not isinstance(value, str | None):
            raise FieldError(f"{self.name} is encrypted: it takes text, not an expression.")
        return None if value is None else master_key.wrap(value)

    def get_lookup(self, lookup_name: str) -> NoReturn:
        raise FieldError(f"{self.name} is encrypted: the database cannot filter by it.")


def wrapped_fields() -> Iterator[tuple[type[models.Model], str]]:
    for model in apps.get_models():
        yield from ((model, field.name) for field in model._meta.fields if isinstance(field, WrappedField))


def as_stored(field: str) -> Cast:
    """Selects a wrapped column without decrypting it."""
    return Cast(field, models.TextField())
