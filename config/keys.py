"""Reads the installation's two keys, each from its environment variable or its own file."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.fernet import Fernet


@dataclass(frozen=True)
class Key:
    value: str = field(repr=False)
    path: Path
    source: str
    is_new: bool = False

    def store(self) -> None:
        """Write a new key's file, whole or not at all. Raises FileExistsError rather than replace one."""
        with tempfile.NamedTemporaryFile("w", dir=self.path.parent) as file:  # made with mode 0600
            file.write(f"{self.value}\n")
            file.flush()
            os.fsync(file.fileno())
            os.link(file.name, self.path)


def read(variable: str, path: Path) -> Key:
    """The key. Where there is none, a new one that `config.startup` stores only if no data needs another."""
    if value := os.environ.get(variable):
        return Key(value.strip(), path, variable)
    try:
        return Key(path.read_text("utf-8-sig", errors="replace").strip(), path, str(path))
    except FileNotFoundError:
        return Key(Fernet.generate_key().decode(), path, str(path), is_new=True)
    except OSError as error:
        raise SystemExit(f"Cannot read {path}: {error.strerror}. Check REMEMBRANCER_HOME and who owns it.") from None


def read_master(variable: str, path: Path) -> Key:
    key = read(variable, path)
    try:
        Fernet(key.value)
    except ValueError:
        raise SystemExit(
            f"The master key in {key.source} is damaged: it should be 44 characters of URL-safe Base64. "
            "Restore it from your copy. Nothing was changed."
        ) from None
    return key
