"""Asks a model server what it offers, and how large a window it really serves."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import httpx2

from core.request_state import MEGABYTE
from providers import client, completions
from providers.client import ProviderError
from providers.models import Connection

MAX_MODELS = 2000
MAX_NAME = 200
MAX_PAGE = 16 * MEGABYTE
MAX_SECONDS = 30


@dataclass(frozen=True)
class ModelInfo:
    name: str
    window: int | None = None
    remote: bool = False  # The server forwards this model's chats to someone else's machines.


def is_cloud_name(name: str) -> bool:
    """Return whether Ollama would run a model of this name in its cloud."""
    tag = name.lower().rpartition(":")[2] if ":" in name else ""
    return tag == "cloud" or tag.endswith("-cloud")


def discover(connection: Connection) -> list[ModelInfo]:
    listed = _get(connection, f"{connection.base_url}/models")
    if not isinstance(listed.get("data"), list):
        raise ProviderError(
            "not_a_model_server", "It lists no models at this address. The address usually ends in /v1."
        )
    entries = _named(listed, "data", "id")
    offers = [
        ModelInfo(name, _window(entry) or _window(entries.get(str(entry.get("parent")), {})), is_cloud_name(name))
        for name, entry in entries.items()
    ]
    if all(offer.window for offer in offers):
        return offers
    root = connection.base_url.removesuffix("/v1")
    if tags := _named(_get(connection, f"{root}/api/tags"), "models", "name"):
        return _from_ollama(connection, root, offers, tags)
    with suppress(ProviderError):  # llama.cpp reports its window at /props.
        window = _positive_int(_get(connection, f"{root}/props"), "default_generation_settings", "n_ctx")
        return [replace(offer, window=offer.window or window) for offer in offers]
    return offers


def _from_ollama(connection: Connection, root: str, offers: list[ModelInfo], tags: dict[str, dict]) -> list[ModelInfo]:
    """Ollama reports a context window only while the model is loaded, so the last one seen is kept."""
    loaded = _named(_get(connection, f"{root}/api/ps"), "models", "name")
    known = {offer["name"]: offer.get("window") for offer in connection.offers}
    return [
        ModelInfo(
            offer.name,
            _positive_int(loaded, offer.name, "context_length") or known.get(offer.name),
            offer.remote or bool(tags.get(offer.name, {}).get("remote_host")),
        )
        for offer in offers
    ]


def _window(entry: dict) -> int | None:
    """Read the context window from the field that llama.cpp, vLLM or OpenRouter uses."""
    return (
        _positive_int(entry, "meta", "n_ctx")
        or _positive_int(entry, "max_model_len")
        or _positive_int(entry, "context_length")
    )


def _positive_int(data: Any, *path: str) -> int | None:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data if type(data) is int and data > 0 else None


def _named(page: dict, key: str, name: str) -> dict[str, dict]:
    entries = page[key][:MAX_MODELS] if isinstance(page.get(key), list) else []
    named = (entry for entry in entries if isinstance(entry, dict) and isinstance(entry.get(name), str))
    return {entry[name]: entry for entry in named if 0 < len(entry[name]) <= MAX_NAME and entry[name].isprintable()}


def _get(connection: Connection, url: str) -> dict:
    """Fetch a JSON page. The result is empty if the server has no such page."""
    try:
        with client.blocking().stream("GET", url, headers=client.headers(connection)) as response:
            content, deadline = bytearray(), time.monotonic() + MAX_SECONDS
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_PAGE:
                    raise client.too_large("a list of models", MAX_PAGE)
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("The list has no end.")
    except httpx2.HTTPError as error:
        raise client.fault_of(error) from None
    if url.endswith("/models") and response.status_code in (401, 403):
        raise ProviderError("key_refused", "The model server refused the key.")
    if url.endswith("/models") and response.is_redirect:
        raise client.redirected()
    if response.status_code == 429 or response.is_server_error:
        raise ProviderError("model_server_failed", f"The model server answered with status {response.status_code}.")
    return completions.parsed(bytes(content)) if response.is_success else {}
