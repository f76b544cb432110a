"""Reads the installation's two keys, each from its environment variable or its own file."""

import os
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.fernet import Fernet

DRAFT_NAME = re.compile(r"\.(master|secret|retired-[\d-]+)\.key\.[a-z0-9_]{8}")  # `write` makes these names.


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
        """Return the master key. During a rotation, the earlier key follows it."""
        return self.value.replace(",", " ").split()

    def again(self) -> "StoredKey":
        """Read the key from its file again."""
        try:
            return from_file(self.path) if self.in_file else self
        except OSError:
            return self

    def store(self) -> None:
        write(self.path, self.value)


def generate() -> str:
    return Fernet.generate_key().decode()


def write(path: Path, value: str) -> None:
    """Replace the file atomically, and flush it to the disk before anything is encrypted with the key."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")  # The file gets mode 0600.
    try:
        with os.fdopen(handle, "w") as file:
            file.write(f"{value}\n")
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Flush the names of a folder's files to the disk."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def remove_drafts(folder: Path) -> None:
    """Remove the files that a killed `write` has left. No other process may be writing a key."""
    for path in folder.iterdir():
        if DRAFT_NAME.fullmatch(path.name):
            path.unlink(missing_ok=True)


def from_file(path: Path) -> StoredKey:
    return StoredKey(path.read_text("utf-8-sig", errors="replace").strip(), path, str(path))


def read(variable: str, path: Path) -> StoredKey:
    """Return the key, or a new one if there is none. `ops.startup` stores a new key only if no data needs another."""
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
