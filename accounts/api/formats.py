"""JSON in and out."""

from collections.abc import Mapping
from typing import IO, Any

import orjson
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

from accounts.errors import Refusal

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


class JSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO, media_type: str | None = None, parser_context: Mapping | None = None) -> Any:
        data = read_json(stream.read())
        if not isinstance(data, dict):
            raise Refusal("invalid", "The body must be a JSON object.")
        return data


class JSONRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else write_json(data)
