"""One request to the learning model."""

import time
from typing import Any

import httpx2

from learning.model_prompt import SCHEMA
from providers import client, completions
from providers.catalogue import ConnectedModel

SECONDS = 90
MAX_REPLY_BYTES = 1_000_000
STRUCTURED = {
    "temperature": 0,
    "response_format": {"type": "json_schema", "json_schema": {"name": "notes", "strict": True, "schema": SCHEMA}},
}


class ModelFailed(Exception):
    """`why` is safe to log: it holds nothing that the server or the person wrote."""

    def __init__(self, why: str, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(why)
        self.why, self.status, self.retry_after = why, status, retry_after


def complete(served: ConnectedModel, messages: list[dict[str, str]]) -> str:
    body = {"model": served.offer.name, "messages": messages}
    deadline = time.monotonic() + SECONDS
    try:
        return _post(served, body | STRUCTURED, deadline)
    except ModelFailed as failure:
        if failure.status not in (400, 422):
            raise
    return _post(served, body, deadline)  # Some servers refuse a schema, and some models refuse a temperature.


def _post(served: ConnectedModel, body: dict[str, Any], deadline: float) -> str:
    url = client.completions_url(served.connection)
    timeout = httpx2.Timeout(max(deadline - time.monotonic(), 0.1), connect=client.CONNECT_SECONDS)
    content = b""
    try:
        with client.blocking().stream(
            "POST", url, json=body, headers=client.headers(served.connection), timeout=timeout
        ) as response:
            if response.status_code != 200:
                wait = response.headers.get("Retry-After", "")
                seconds = float(wait) if wait.isdecimal() else 0
                raise ModelFailed(f"status {response.status_code}", response.status_code, seconds)
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                    raise ModelFailed("an answer with no end")
    except (httpx2.HTTPError, httpx2.InvalidURL, client.ProviderError) as error:
        raise ModelFailed(type(error).__name__) from None
    answer = completions.Answer()
    answer.take(completions.parsed(content))
    return answer.text
