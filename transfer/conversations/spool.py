"""A temporary file for an upload that is too large for memory, and must be read more than once."""

import io
import os
from typing import IO, Any

from cryptography.hazmat.primitives.ciphers import Cipher, CipherContext, algorithms, modes

from core.pacing import give_way

BLOCK = 16
CHUNK = 1024 * 1024


class Spool(io.RawIOBase):
    """Encrypts into `file` with a key that only this object holds, so even the disk's freed blocks reveal nothing."""

    def __init__(self, file: IO[bytes], source: IO[bytes]) -> None:
        self._file, self._key = file, os.urandom(32)
        stream = self._stream_from(0)
        while chunk := source.read(CHUNK):
            file.write(stream.update(chunk))
        file.seek(0)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        give_way()
        stream = self._stream_from(self._file.tell())
        data = stream.update(self._file.read(len(buffer)))
        buffer[: len(data)] = data
        return len(data)

    def _stream_from(self, offset: int) -> CipherContext:
        """In counter mode, encrypting and decrypting are the same, and can start anywhere."""
        stream = Cipher(algorithms.AES(self._key), modes.CTR((offset // BLOCK).to_bytes(BLOCK))).encryptor()
        stream.update(bytes(offset % BLOCK))
        return stream
