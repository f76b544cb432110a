"""Encrypts a person's content with AES-GCM under a key of their own."""

import hmac
import os
from uuid import UUID

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from core.exceptions import Unreadable

NONCE_BYTES = 12


def new_key() -> str:
    return os.urandom(32).hex()


class Cipher:
    """Its output decrypts only with the same key, for the same person and the same purpose."""

    def __init__(self, key: str, person_id: UUID) -> None:
        self._key = bytes.fromhex(key)
        self._aes = AESGCM(self._key)
        self._person = person_id.bytes

    def seal(self, data: bytes, purpose: str) -> bytes:
        nonce = os.urandom(NONCE_BYTES)
        return nonce + self._aes.encrypt(nonce, data, self._person + purpose.encode())

    def open(self, sealed: bytes | memoryview, purpose: str) -> bytes:
        try:
            return self._aes.decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], self._person + purpose.encode())
        except (InvalidTag, ValueError, TypeError):
            raise Unreadable(f"A sealed {purpose} does not open with its person's key.") from None

    def fingerprint(self, data: bytes, purpose: str) -> str:
        """Return a keyed hash. Only the key's holder can test a guess against it."""
        return hmac.digest(hmac.digest(self._key, purpose.encode(), "sha256"), data, "sha256").hex()
