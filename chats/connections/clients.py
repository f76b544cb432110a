"""HTTP clients for model servers. None follows a redirect, and none takes a key or a proxy from the environment."""

from functools import cache

import httpx2

from chats.models import Connection

CONNECT_SECONDS = 10


@cache
def blocking() -> httpx2.Client:
    return httpx2.Client(follow_redirects=False, trust_env=False, timeout=CONNECT_SECONDS)


def headers(connection: Connection) -> dict[str, str]:
    return {"Authorization": f"Bearer {connection.api_key}"} if connection.api_key else {}


def completions_url(connection: Connection) -> str:
    return f"{connection.base_url}/chat/completions"
