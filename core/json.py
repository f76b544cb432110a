"""JSON in and out."""

from typing import Any

import orjson

from core.exceptions import Refusal

MAX_DEPTH = 64


def read_json(raw: bytes | str) -> Any:
    try:
        data = orjson.loads(raw)
    except orjson.JSONDecodeError as error:
        raise Refusal("malformed_json", f"This is not valid JSON: {error}.") from None
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return data
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise Refusal("too_deep", f"The JSON is nested more than {MAX_DEPTH} levels deep.")


def write_json(data: Any, *, indented: bool = False) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_UTC_Z | (orjson.OPT_INDENT_2 if indented else 0))
