"""The model field for keys and credentials, which the master key wraps."""

from typing import TYPE_CHECKING, Any, NoReturn

from cryptography.fernet import InvalidToken
from django.core.exceptions import FieldError
from django.db import models
from encrypted_model_fields.fields import EncryptedTextField, decrypt_str

from accounts.errors import Unreadable


def unwrap(stored: str) -> str:
    try:
        return decrypt_str(stored)
    except InvalidToken:
        raise Unreadable("A stored key does not open with the master key.") from None


class WrappedField(EncryptedTextField):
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
        return super().get_db_prep_save(value, connection)

    def get_lookup(self, lookup_name: str) -> NoReturn:
        raise FieldError(f"{self.name} is encrypted: the database cannot filter by it.")
