"""Model fields whose values are stored encrypted."""

import logging
import secrets
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from django.apps import apps
from django.core.exceptions import FieldError
from django.db import models
from django.db.models.functions import Cast

from core import master_key
from core.exceptions import Unreadable

DAMAGED = "(damaged)"

log = logging.getLogger(__name__)


class SealedText(property):
    """A model's text attribute `x`, stored in its column `sealed_x` under a key of the row's `person`.

    That is their content key or, for an `erasable` text, the app key that the row's `app_key_number` names.
    """

    def __init__(self, erasable: bool = False) -> None:
        self.erasable = erasable

    def __set_name__(self, model: type, name: str) -> None:
        self.column = f"sealed_{name}"
        self.purpose = f"{model.__name__.lower()} {name}"

    def __get__(self, row: Any, model: type | None = None) -> Any:
        """A damaged text reads as DAMAGED, and the rest of the row still works. A damaged key raises Unreadable."""
        if row is None:
            return self
        if not getattr(row, self.column):
            return ""
        keyring = row.person.keyring
        try:
            return self.open(row, keyring)
        except Unreadable:
            log.error("The %s of %s is damaged. Run `remembrancer doctor`.", self.purpose, row.pk)
            return DAMAGED

    def __set__(self, row: Any, text: str) -> None:
        sealed = b""
        if text:
            keyring = row.person.keyring
            if self._key_number(row) is not None:
                row.app_key_number = max(row.app_key_number, keyring.app_key_number)
            sealed = keyring.cipher_for(self._key_number(row)).seal(text.encode(), self.purpose)
        setattr(row, self.column, sealed)

    def open(self, row: Any, keyring: Any) -> str:
        """Decrypt the text, or raise Unreadable if it is damaged. A text whose key has been destroyed is empty."""
        sealed, cipher = getattr(row, self.column), keyring.cipher_for(self._key_number(row))
        return cipher.open(sealed, self.purpose).decode() if sealed and cipher else ""

    def _key_number(self, row: Any) -> int | None:
        return row.app_key_number if self.erasable else None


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


class UnreadableCredential(str):
    """Stands in for a credential that does not decrypt. Its text is random, so it matches nothing."""

    stored: str


class CredentialField(WrappedField):
    """A credential that an owner can enter again. Its row still loads when it is damaged, and keeps what was stored."""

    def from_db_value(self, value: str | None, *args: Any) -> str | None:
        try:
            return super().from_db_value(value, *args)
        except Unreadable:
            unreadable = UnreadableCredential(secrets.token_hex())
            unreadable.stored = value or ""
            return unreadable

    def get_db_prep_save(self, value: Any, connection: Any) -> str | None:
        return value.stored if isinstance(value, UnreadableCredential) else super().get_db_prep_save(value, connection)


def wrapped_fields() -> Iterator[tuple[type[models.Model], str]]:
    for model in apps.get_models():
        yield from ((model, field.name) for field in model._meta.fields if isinstance(field, WrappedField))


def as_stored(field: str) -> Cast:
    """Selects a wrapped column without decrypting it."""
    return Cast(field, models.TextField())
