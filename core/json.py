"""Reads JSON within limits, and writes it whole or piece by piece."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import ijson
import orjson
import pydantic_core

from core.exceptions import Refusal, TooLarge
from core.pacing import give_way

MAX_DEPTH = 64
MAX_VALUES = 500_000  # A value can take two bytes in the body and up to 200 once it is parsed.
_STEP = 256 * 1024
_NOT_VALUES = ("map_key", "end_map", "end_array")


def read_json(raw: bytes | str) -> Any:
    if isinstance(raw, bytes) and has_too_many_values(raw):
        raise TooLarge(f"The JSON holds more than {MAX_VALUES:,} values.")
    try:
        data = parse_json(raw)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise _too_deep() from None
        raise Refusal("malformed_json", f"This is not valid JSON: {error}.") from None
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return data
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise _too_deep()


def parse_json(raw: bytes | str) -> Any:
    """orjson is not used for this, since it first reserves twelve times the input's size."""
    return pydantic_core.from_json(raw, allow_inf_nan=False, cache_strings=False)


def _too_deep() -> Refusal:
    return Refusal("too_deep", f"The JSON is nested more than {MAX_DEPTH} levels deep.")


def has_too_many_values(raw: bytes) -> bool:
    """Count the values without building them. A comma or a bracket precedes each, so most bodies need no parsing."""
    starts = range(0, len(raw), _STEP)  # Counting in steps lets other threads run in between.
    if len(raw) <= MAX_VALUES or sum(raw.count(mark, at, at + _STEP) for at in starts for mark in b",[{") < MAX_VALUES:
        return False
    values = (event for event, _ in ijson.basic_parse(io.BytesIO(raw), use_float=True) if event not in _NOT_VALUES)
    with suppress(ijson.JSONError):
        for count, _ in enumerate(values):
            if count == MAX_VALUES:
                return True
            if not count % 1000:
                give_way()
        return False
    return True  # The values cannot be counted, so it is not safe to build them.


def write_json(data: Any, *, indented: bool = False) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_UTC_Z | (orjson.OPT_INDENT_2 if indented else 0))


def stream_json(data: Any, *, indented: bool = False) -> Iterator[bytes]:
    """Like `write_json`, but an iterator among a dictionary's values is streamed as a list."""

    def pieces(value: Any, margin: bytes) -> Iterator[bytes]:
        inner = margin + b"  " * indented
        if isinstance(value, Iterator):
            brackets, members = b"[]", ((b"", item) for item in value)
        elif isinstance(value, dict) and any(isinstance(item, Iterator) for item in value.values()):
            brackets, members = b"{}", ((write_json(name) + b":" + b" " * indented, value[name]) for name in value)
        else:
            yield write_json(value, indented=indented).replace(b"\n", margin)
            return
        separator = brackets[:1]
        for label, member in members:
            yield separator + inner + label
            yield from pieces(member, inner)
            separator = b","
        yield margin + brackets[1:] if separator == b"," else brackets

    return pieces(data, b"\n" * indented)
