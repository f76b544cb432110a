"""Wraps keys and credentials with the master key, and follows `rotate-key` while the process runs."""

import threading
from contextlib import suppress
from functools import lru_cache

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.db import connection

from core.exceptions import Unreadable
from core.key_files import StoredKey

KEY_CHECK_TABLE = "accounts_keycheck"  # The name must never change, because the table is read before any migration.

_lock = threading.Lock()
_replacement: StoredKey | None = None


def current() -> StoredKey:
    return _replacement or settings.MASTER_KEY


def use(key: StoredKey) -> None:
    """From now on, wrap with the first of this key's parts and unwrap with any of them."""
    global _replacement
    _replacement = key


def wrap(text: str) -> str:
    _follow_rotation()
    return _fernet(*current().parts).encrypt(text.encode()).decode()


def unwrap(stored: str) -> str:
    with suppress(InvalidToken, ValueError):
        return _fernet(*current().parts).decrypt(stored).decode()
    _follow_rotation()
    try:
        return _fernet(*current().parts).decrypt(stored).decode()
    except (InvalidToken, ValueError):
        raise Unreadable("A stored key does not open with the master key.") from None


def can_decrypt(keys: list[str], stored: str) -> bool:
    try:
        _fernet(*keys).decrypt(stored)
    except (InvalidToken, ValueError):
        return False
    return True


@lru_cache(2)
def _fernet(*keys: str) -> MultiFernet:
    return MultiFernet([Fernet(key) for key in keys])


def _follow_rotation() -> None:
    """Switch to the key file's key if `rotate-key` has changed it, but never to one that cannot decrypt the data."""
    with _lock:
        key = current().again()
        if key.value != current().value:
            with connection.cursor() as cursor:
                cursor.execute(f"SELECT value FROM {KEY_CHECK_TABLE}")
                check = cursor.fetchone()
            if check and can_decrypt(key.parts, check[0]):
                use(key)
