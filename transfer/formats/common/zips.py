"""Reads zip files in place, within limits. Nothing is ever unpacked to disk."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from core.exceptions import Refusal
from transfer.formats.common import json_records
from transfer.formats.common.decoding import MB, decode, not_text, require_few_lines, require_text_size

MAX_MEMBERS = 20_000
MAX_EXPANDED_BYTES = 4096 * MB
MAX_EXPANSION = 100  # times the zip's own size. Real exports reach about 10
FREE_EXPANSION_BYTES = 32 * MB  # below this, any ratio is allowed

_MAX_DIRECTORY_BYTES = 400 * MAX_MEMBERS
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:|(?:^|/)\.\.(?:/|$)")
_JUNK = re.compile(r"(?:^|/)(?:__MACOSX/|\._|\.(?:git|obsidian|trash)/)|/$")
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}  # Word and LibreOffice files are zips too
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, OverflowError, RuntimeError)


def is_zip(file: IO[bytes]) -> bool:
    start = file.read(4)
    file.seek(0)
    return start in (b"PK\x03\x04", b"PK\x05\x06")


def write_zip(files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return packed.getvalue()


class ZipReader:
    def __init__(self, file: IO[bytes], size: int) -> None:
        watched: Any = _DirectoryLimit(file)
        with _refusing_damage():
            self._archive = zipfile.ZipFile(watched)
        watched.opening = False
        members = self._archive.infolist()
        _check_limits(members, size)
        self._members = {path: member for member in members if not _JUNK.search(path := _path(member))}
        if _DOCUMENT_PARTS & self._members.keys():
            raise not_text()

    def paths(self, name: str) -> list[str]:
        """List the members whose path ends in this pattern, in any folder."""
        pattern = re.compile(rf"(?:^|/)(?:{name})$", re.IGNORECASE)
        return sorted(path for path in self._members if pattern.search(path))

    def records(self, path: str) -> Iterator[Any]:
        with self._opened(path) as file:
            yield from json_records.of_file(file, self._members[path].file_size)

    def texts(self, paths: list[str]) -> dict[str, str]:
        require_text_size(sum(self._members[path].file_size for path in paths))
        texts = {}
        for path in paths:
            with self._opened(path) as file:
                texts[path] = decode(file.read(self._members[path].file_size + 1))
        require_few_lines(texts.values())
        return texts

    def unknown(self, expected: str) -> Refusal:
        hint = " It holds other zips: unpack it, and upload those one at a time." if self.paths(r"[^/]*\.zip") else ""
        return Refusal("unknown_layout", f"This zip holds nothing that can be read.{hint} {expected}")

    @contextmanager
    def _opened(self, path: str) -> Iterator[IO[bytes]]:
        member = self._members[path]
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others expand unchecked
            raise Refusal("damaged_zip", "This zip uses an unusual compression method. Zip it again with Deflate.")
        try:
            with _refusing_damage(), self._archive.open(member) as file:
                yield file
        except Refusal as refusal:
            raise Refusal(refusal.code, f"{path[-200:]}: {refusal.detail}") from None


class _DirectoryLimit:
    """Refuses a huge list of members. `zipfile` would read and build the whole list before they could be counted."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.opening = file, True
        self.seek, self.tell = file.seek, file.tell

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if self.opening and size > _MAX_DIRECTORY_BYTES:
            raise _too_many()
        return self.file.read(size)


def _check_limits(members: list[zipfile.ZipInfo], size: int) -> None:
    """`zipfile` stops at the size that a member declares, so the declared sizes can be relied on."""
    if len(members) > MAX_MEMBERS:
        raise _too_many()
    if any(member.flag_bits & 1 for member in members):
        raise Refusal("encrypted_zip", "This zip is encrypted. Unpack it, and zip it again without a password.")
    if any(_OUTSIDE.search(_path(member)) for member in members):
        raise Refusal("unsafe_zip", "This zip has a path that leads outside it.")
    limit = min(MAX_EXPANDED_BYTES, max(FREE_EXPANSION_BYTES, MAX_EXPANSION * size))
    if sum(member.file_size for member in members) > limit:
        raise Refusal("too_large", f"This zip expands to more than {limit // MB:,} MB, the limit for one of its size.")


def _path(member: zipfile.ZipInfo) -> str:
    return member.filename.replace("\\", "/").removeprefix("./")


def _too_many() -> Refusal:
    return Refusal("too_many_files", f"A zip can hold {MAX_MEMBERS:,} files at most.")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise Refusal("damaged_zip", "This zip is damaged or cut short. Download it again.") from None
