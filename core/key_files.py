"""Reads the installation's two keys, each from its environment variable or its own file."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.fernet import Fernet


@dataclass(frozen=True)
class StoredKey:
    value: str = field(repr=False)
    path: Path
    source: str
    is_new: bool = False

    @property
    def in_file(self) -> bool:
        return self.source == str(self.path)

    @property
    def parts(self) -> list[str]:
        """The master key, and during a rotation the earlier one after it."""
        return self.value.replace(",", " ").split()

    def again(self) -> "StoredKey":
        """The key as its file has it now."""
        try:
            return from_file(self.path) if self.in_file else self
        except OSError:
            return self

    def store(self) -> None:
        write(self.path, self.value)


def generate() -> str:
    return Fernet.generate_key().decode()


def write(path: Path, value: str) -> None:
    """Whole or not at all, and on the disk before anything is encrypted with it."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")  # made with mode 0600
    try:
        with os.fdopen(handle, "w") as file:
            file.write(f"{value}\n")
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def from_file(path: Path) -> StoredKey:
    return StoredKey(path.read_text("utf-8-sig", errors="replace").strip(), path, str(path))


def read(variable: str, path: Path) -> StoredKey:
    """The key. Where there is none, a new one that `ops.startup` stores only if no data needs another."""
    if value := os.environ.get(variable):
        return StoredKey(value.strip(), path, variable)
    try:
        return from_file(path)
    except FileNotFoundError:
        return StoredKey(generate(), path, str(path), is_new=True)
    except OSError as error:
        raise SystemExit(f"Cannot read {path}: {error.strerror}. Check REMEMBRANCER_HOME and who owns it.") from None


def checked(master: StoredKey) -> StoredKey:
    try:
        for part in master.parts or [""]:
            Fernet(part)
    except ValueError:
        raise SystemExit(
            f"The master key in {master.source} is damaged: it should be 44 characters of URL-safe Base64. "
            "Restore it from your copy. Nothing was changed."
        ) from None
    return master
