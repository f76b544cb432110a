"""Reads JSON of any length one record at a time. A record is an item of the outer array, or else the whole value."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO, Any

import ijson

from core.exceptions import Refusal
from core.json import MAX_DEPTH, read_json
from transfer.formats.common.decoding import MAX_TEXT_BYTES, MB, decode

MAX_RECORD_BYTES = 48 * MB
MAX_RECORD_VALUES = 2_000_000

_CHUNK = 256 * 1024
_ESCAPE = re.compile(rb'\\(?:[\\"]|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w))')
_LONGEST_ESCAPE = len(rb"\ud83d\ude00")
_MAX_DIGITS = 1000
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_DIGIT_RUN = re.compile(rb"(\d{1,%d})(\d?)" % _MAX_DIGITS)


def may_be_json(file: IO[bytes]) -> bool:
    """Tell whether an array or an object opens the file, after any byte-order mark."""
    start = file.read(4096)
    file.seek(0)
    return start.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16 + b"\x00 \t\r\n").startswith((b"[", b"{"))


def of_file(file: IO[bytes], size: int) -> Iterator[Any]:
    """A small file may have been saved again by an editor. A large one is as it was exported, in UTF-8."""
    return of_text(decode(file.read(size))) if size <= MAX_TEXT_BYTES else _records(_JSONStream(file))


def of_text(text: str) -> Iterator[Any]:
    try:
        yield from _records(_JSONStream(io.BytesIO(text.encode(errors="replace"))))
    except _InvalidJSON:
        read_json(text)  # this parser's refusal names the line
        raise


class _InvalidJSON(Refusal):
    def __init__(self) -> None:
        super().__init__("malformed_json", "This is not valid JSON in UTF-8.")


class _JSONStream:
    """Feeds the parser, and replaces lone surrogates, which would stop it. A message cut inside an emoji has one."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.held = file.read(len(codecs.BOM_UTF8)).removeprefix(codecs.BOM_UTF8)
        self.record_bytes = 0
        self.in_string = self.ended = False

    def read(self, size: int) -> bytes:
        """A long string is passed on whole. The parser would scan it again from its start for every chunk."""
        if not size:  # the parser reads zero bytes to learn whether it gets bytes or text
            return b""
        chunks = []
        while chunk := self._next_chunk(size):
            chunks.append(chunk)
            quotes = chunk.replace(rb"\\", b"").replace(rb"\"", b"").count(b'"')
            self.in_string ^= quotes % 2 == 1
            if quotes or not self.in_string:
                break
        return b"".join(chunks)

    def _next_chunk(self, size: int) -> bytes:
        """A chunk never ends inside an escaped quote, an escaped backslash or a surrogate pair."""
        chunk = self.file.read(size)
        self.record_bytes += len(chunk)
        if self.record_bytes > MAX_RECORD_BYTES:
            raise _too_large(f"{MAX_RECORD_BYTES // MB} MB")
        data = bytearray(self.held + chunk)
        end = len(data) - _LONGEST_ESCAPE if len(chunk) == size else len(data)
        ready = end
        for escape in _ESCAPE.finditer(bytes(data)):
            if escape.start() >= end:
                break
            ready = max(ready, escape.end())
            if escape[1]:
                data[escape.start() : escape.end()] = rb"\ufffd"
        self.held, self.ended = bytes(data[ready:]), not data
        return _without_endless_numbers(bytes(data[:ready]))


def _without_endless_numbers(data: bytes) -> bytes:
    """ijson's C parser mishandles an integer too long for Python, so a digit in each long run becomes an escape.

    In a string that changes nothing. In a number it is an error that the parser reports.
    """
    if b"0" * _MAX_DIGITS not in data.translate(_DIGITS_AS_ZERO):
        return data
    return _DIGIT_RUN.sub(lambda run: run[1] + rb"\u003" + run[2] if run[2] else run[0], data)


def _records(source: _JSONStream) -> Iterator[Any]:
    try:
        events = ijson.basic_parse(source, buf_size=_CHUNK)
        event, value = next(events)
        if event == "start_array":
            for event, value in events:
                if event != "end_array":
                    yield _build_value(event, value, events)
                    source.record_bytes = 0
        else:
            record = _build_value(event, value, events)
            next(events, None)  # anything after it is an error
            yield record
    except (ijson.JSONError, ValueError, ArithmeticError):
        if source.ended:
            raise Refusal("malformed_json", "This JSON file is cut short. Download or export it again.") from None
        raise _InvalidJSON from None


def _build_value(event: str, value: Any, events: Iterator[tuple[str, Any]]) -> Any:
    """Build the value that begins with this event. The library's own builder limits neither size nor depth."""
    if event not in ("start_map", "start_array"):
        return value
    inner: Any = {} if event == "start_map" else []
    outer: list[Any] = []
    key = ""
    for _, (event, value) in zip(range(MAX_RECORD_VALUES), events, strict=False):
        if event == "map_key":
            key = value
        elif event in ("end_map", "end_array"):
            if not outer:
                return inner
            inner = outer.pop()
        else:
            opens = event in ("start_map", "start_array")
            if opens:
                value = {} if event == "start_map" else []
            if type(inner) is dict:
                inner[key] = value
            else:
                inner.append(value)
            if opens:
                outer.append(inner)
                inner = value
                if len(outer) >= MAX_DEPTH:
                    raise Refusal("too_deep", f"The JSON is nested more than {MAX_DEPTH} levels deep.")
    raise _too_large(f"{MAX_RECORD_VALUES:,} keys and values")


def _too_large(limit: str) -> Refusal:
    return Refusal("too_large", f"One conversation or record in this file has more than {limit}.")
