"""Decodes bytes to text, and limits how much a file may hold."""

import io
import math
import re
from collections.abc import Iterable
from typing import IO

from charset_normalizer import from_bytes

from core.exceptions import Refusal
from transfer.formats.common import lines

MB = 1024 * 1024
MAX_UPLOAD_BYTES = 1024 * MB
MAX_TEXT_BYTES = 16 * MB  # limits what is held in memory: a text file, a zip's text files, the memories in JSON
MAX_FILE_LINES = 50_000
# Notepad and Word write Unicode or a Windows code page. These pages cover the languages that the checks know.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "cp932", "gbk"]

_HIGH_BYTES = bytes(range(128, 256))
_RUSSIAN_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])[\xc0-\xff][\xe0-\xff\xb8]*+(?![A-Za-z\x80-\xff])")
_NOT_WESTERN = re.compile(rb"[\xa1-\xff][\x80-\xff]{2}|[\x00\x81\x8d\x8f\x90\x9d]|[\x82\x83][\x80-\xff]|\x83.\x83")


def decode(content: bytes) -> str:
    require_text_size(len(content))
    likely = _likely_encodings(content)
    readings = from_bytes(content, cp_isolation=likely, threshold=math.inf, preemptive_behaviour=False)
    # Valid UTF-8 always wins. The library would take a few Chinese words among markup for a Japanese code page.
    decoded = next((reading for reading in readings if "utf_8" in reading.could_be_from_charset), readings.best())
    text = str(decoded)
    if decoded is None or "\x00" in text or content.startswith((b"{\\rtf", b"%PDF")):
        raise not_text()
    return text


def _likely_encodings(content: bytes) -> list[str]:
    """In a short file, the library can take an accent or a Russian name among English words for Chinese."""
    high = len(content) - len(content.translate(None, _HIGH_BYTES))
    if 3 * high <= len(content) and not _NOT_WESTERN.search(content):
        return ["utf_8", "cp1252"]
    if b"\x00" not in content and _RUSSIAN_WORD.sub(b"", content).isascii():
        return ["utf_8", "cp1251"]
    return ENCODINGS


def not_text() -> Refusal:
    return Refusal("not_text", "This is not a text file. Save it as plain text (UTF-8), Markdown or JSON.")


def measure(file: IO[bytes]) -> int:
    """Return the size of an upload, and rewind it."""
    file.seek(0, io.SEEK_END)
    size = file.tell()
    file.seek(0)
    if size > MAX_UPLOAD_BYTES:
        raise Refusal("too_large", f"A file can be {MAX_UPLOAD_BYTES // MB:,} MB at most.")
    return size


def require_text_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise Refusal("too_large", f"A file can hold {MAX_TEXT_BYTES // MB} MB of notes at most.")


def require_few_lines(texts: Iterable[str]) -> None:
    require_few(sum(map(lines.count, texts)))


def require_few(count: int) -> None:
    if count > MAX_FILE_LINES:
        raise Refusal("too_many_lines", f"A file can have {MAX_FILE_LINES:,} lines or notes at most.")
