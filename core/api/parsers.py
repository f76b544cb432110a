from collections.abc import Mapping
from typing import IO, Any

from rest_framework.parsers import BaseParser

from core.exceptions import Refusal
from core.json import read_json


class JSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO, media_type: str | None = None, parser_context: Mapping | None = None) -> Any:
        data = read_json(stream.read())
        if not isinstance(data, dict):
            raise Refusal("invalid", "The body must be a JSON object.")
        return data
