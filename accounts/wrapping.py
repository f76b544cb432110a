"""The model field for keys and credentials, which the master key wraps."""

import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.apps import apps
from django.conf import settings
from django.core.exceptions import FieldError
from django.db import models
from django.db.models.functions import Cast
from encrypted_model_fields import fields as library

from accounts.errors import Unreadable

_following = threading.Lock()


def wrap(text: str) -> str:
    _follow_rotation()
    return library.encrypt_str(text).decode()


def unwrap(stored: str) -> str:
    with suppress(InvalidToken):
        return library.decrypt_str(stored)
    _follow_rotation()
    try:
        return library.decrypt_str(stored)
    except InvalidToken:
        raise Unreadable("A stored key does not open with the master key.") from None


def as_stored(field: str) -> Cast:
    """Selects a wrapped column without opening it."""
    return Cast(field, models.TextField())


def opens(keys: list[str], stored: str) -> bool:
    try:
        MultiFernet([Fernet(key) for key in keys]).decrypt(stored)
    except (InvalidToken, ValueError):
        return False
    return True


def use(master_key: Any) -> None:
    """From now on, wrap with the first of this key's parts and unwrap with any."""
    settings.FIELD_ENCRYPTION_KEY = master_key.parts
    library.CRYPTER = library.get_crypter()
    settings.MASTER_KEY = master_key


def _follow_rotation() -> None:
    """Take up the key file if `rotate-key` has changed it, but never one that does not open the data."""
    with _following:
        key = settings.MASTER_KEY.again()
        if key.value != settings.MASTER_KEY.value:
            check = apps.get_model("accounts.KeyCheck").objects.values_list(as_stored("value"), flat=True).first()
            if check and opens(key.parts, check):
                use(key)


class WrappedField(library.EncryptedTextField):
    """The library's field without its silent failures.

    As it comes, it returns ciphertext under a wrong key, decrypts input that looks like ciphertext, stores the SQL of
    an expression as the value, and lets a filter match nothing.
    """

    if TYPE_CHECKING:

        def __get__(self, row: Any, model: Any) -> Any: ...
        def __set__(self, row: Any, value: str) -> None: ...

    def from_db_value(self, value: str | None, *args: Any) -> str | None:
        return None if value is None else unwrap(value)

    def to_python(self, value: Any) -> Any:
        return models.TextField.to_python(self, value)

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if not isinstance(value, str | None):
            raise FieldError(f"{self.name} is encrypted: it takes text, not an expression.")
        _follow_rotation()
        return super().get_db_prep_save(value, connection)

    def get_lookup(self, lookup_name: str) -> NoReturn:
        raise FieldError(f"{self.name} is encrypted: the database cannot filter by it.")
