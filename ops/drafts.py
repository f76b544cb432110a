"""Keeps the unfinished files of `backup` and `restore`, and removes those that a killed command has left.

A draft is a copy of the database that no erasure reaches. Its command holds a lock on the draft's folder, so an
unlocked draft is abandoned. A link in the data folder records each draft that lies elsewhere.
"""

import fcntl
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings

from core import key_files

PREFIX = ".remembrancer-"
FOLDER_NAME = re.compile(rf"{re.escape(PREFIX)}[a-z0-9_]{{8}}")  # `mkdtemp` makes these names.
FILE_NAME = "draft.sqlite3"  # The name of every file in a draft's folder starts with this.


@contextmanager
def create(parent: Path) -> Iterator[Path]:
    """Yield the path for a SQLite file, in a new folder that is removed when the block ends."""
    remove_abandoned_in(parent)
    with ExitStack() as cleanup:
        while True:
            folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent.resolve()))
            if cleanup.enter_context(_try_lock(folder)) and folder.exists():
                break  # Otherwise another process took the folder for abandoned before it was locked.
        cleanup.callback(_remove, folder)
        with suppress(OSError):  # The data folder may be read-only or full, or may hold the draft itself.
            (settings.HOME / folder.name).symlink_to(folder)
        yield folder / FILE_NAME


def remove_abandoned() -> None:
    """Remove the abandoned drafts that the data folder holds or links to, and the drafts of key files."""
    remove_abandoned_in(settings.HOME)
    with suppress(OSError), _try_lock(settings.HOME) as is_idle:
        if is_idle:  # A command holds this lock while it writes a key file.
            key_files.remove_drafts(settings.HOME)


def remove_abandoned_in(parent: Path) -> None:
    for folder in _drafts_in(parent):
        with suppress(OSError), _try_lock(folder) as is_abandoned:
            if is_abandoned:
                _remove(folder)


def abandoned() -> Iterator[Path]:
    """Yield the abandoned drafts that are still there, or whose disk cannot be reached."""
    for folder in _drafts_in(settings.HOME):
        with suppress(OSError), _try_lock(folder) as is_abandoned:
            if is_abandoned:
                yield folder


def _drafts_in(parent: Path) -> Iterator[Path]:
    """A folder that holds any other file belongs to someone else, whatever its name is."""
    for entry in _entries(parent):
        if FOLDER_NAME.fullmatch(entry.name):
            folder = entry.resolve()
            if folder.name == entry.name and all(file.name.startswith(FILE_NAME) for file in _entries(folder)):
                yield folder


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _remove(folder: Path) -> None:
    for file in _entries(folder):
        file.unlink()
    with suppress(FileNotFoundError):
        folder.rmdir()
    if folder.parent.exists():  # The link stays while the draft's disk is not mounted.
        with suppress(OSError):
            (settings.HOME / folder.name).unlink()


@contextmanager
def _try_lock(folder: Path) -> Iterator[bool]:
    """Yield False if another process holds the lock. Nobody holds the lock of a missing folder."""
    with ExitStack() as cleanup:
        is_free = True
        try:
            handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            cleanup.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except FileNotFoundError:
            pass
        except BlockingIOError:
            is_free = False
        yield is_free
