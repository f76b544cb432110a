"""HTTP clients for model servers. None follows a redirect, keeps a cookie or takes a proxy from the environment."""

import asyncio
from functools import cache, lru_cache
from http.cookiejar import DefaultCookiePolicy

import httpx2

from core.exceptions import Refusal
from core.fields import UnreadableCredential
from core.request_state import MEGABYTE
from providers.models import Connection

CONNECT_SECONDS = 10
SILENT_SECONDS = 300  # A model on a CPU can take minutes over a long prompt.


class ProviderError(Refusal):
    def __init__(self, code: str, detail: str, status: int = 502) -> None:
        super().__init__(code, detail)
        self.status = status


@cache
def blocking() -> httpx2.Client:
    client = httpx2.Client(follow_redirects=False, trust_env=False, timeout=CONNECT_SECONDS)
    client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
    return client


def headers(connection: Connection) -> dict[str, str]:
    if isinstance(connection.api_key, UnreadableCredential):
        raise ProviderError(
            "connection_damaged", "This connection's stored key is damaged. An owner must enter it again."
        )
    return {"Authorization": f"Bearer {connection.api_key}"} if connection.api_key else {}


def completions_url(connection: Connection) -> str:
    return f"{connection.base_url}/chat/completions"


async def complete(connection: Connection, body: bytes) -> httpx2.Response:
    """Ask for a completion. The caller reads the answer's body, and closes it."""
    request = httpx2.Request(
        "POST",
        completions_url(connection),
        content=body,
        headers={"Content-Type": "application/json", "Accept-Encoding": "identity", **headers(connection)},
        extensions={"timeout": httpx2.Timeout(SILENT_SECONDS, connect=CONNECT_SECONDS).as_dict()},
    )
    try:
        response = await _transport(asyncio.get_running_loop()).handle_async_request(request)
    except httpx2.HTTPError as error:
        raise fault_of(error) from None
    if response.is_redirect:
        await response.aclose()
        raise redirected()
    return response


def fault_of(error: httpx2.HTTPError) -> ProviderError:
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        return ProviderError("model_server_unreachable", "The model server could not be reached. Is it running?")
    if isinstance(error, httpx2.TimeoutException):
        return ProviderError("model_server_timeout", "The model server took too long to answer.", 504)
    return cut_off()


def cut_off() -> ProviderError:
    return ProviderError("model_server_cut_off", "The model server broke off before its answer was complete.")


def redirected() -> ProviderError:
    return ProviderError(
        "model_server_redirect", "The model server redirects to another address, which is not followed."
    )


def too_large(what: str, limit: int) -> ProviderError:
    return ProviderError("model_reply_too_large", f"The model server sent {what} of over {limit // MEGABYTE} MB.")


@lru_cache(1)
def _transport(loop: asyncio.AbstractEventLoop) -> httpx2.AsyncHTTPTransport:
    # Idle connections expire before a model server's usual five seconds, so none is reused just as the server closes
    # it.
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=16, keepalive_expiry=2)
    return httpx2.AsyncHTTPTransport(limits=limits)
