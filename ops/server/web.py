"""The web server, as `serve` and `web` run it."""

import errno
import gc
import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.urls import get_resolver
from django.utils.module_loading import import_string

from accounts import installation
from core import pacing
from ops import embedding_model, startup

EVERY_ADDRESS = ("0.0.0.0", "::")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: %(default)s)")


def listen(host: str, port: int) -> socket.socket:
    # The server passes a signal on once it has finished its requests.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        busy = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        fault = f"Port {port} is already in use" if busy else f"Cannot listen on {host}, port {port} ({error})"
        raise CommandError(
            f"{fault}. Choose another with `make run PORT=8080` or `remembrancer serve --host HOST --port 8080`."
        ) from None


def prepare_installation() -> None:
    startup.prepare_data()
    startup.prepare_model()
    embedding_model.warn_of_outdated()


def prepare(host: str, listener: socket.socket) -> uvicorn.Server:
    name = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    installation.remember_address(f"http://{name}:{listener.getsockname()[1]}")
    application = import_string(settings.ASGI_APPLICATION)  # only now is the list of hosts whole

    get_resolver().url_patterns  # noqa: B018  (imports every view now, not in the first request)
    config = uvicorn.Config(
        _as_https(application) if settings.IS_HTTPS else application,
        lifespan="auto",
        ws="none",
        log_config=None,
        access_log=False,  # a search's words are in its URL
        proxy_headers=bool(settings.TRUSTED_PROXIES),
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def run(server: uvicorn.Server, listener: socket.socket) -> None:
    connection.close()
    gc.freeze()  # what is loaded by now stays, so no request need wait for the collector to walk it
    sys.setswitchinterval(pacing.USUAL_SWITCH_SECONDS)
    server.run([listener])


def _as_https(application: Any) -> Any:
    """Requests for an HTTPS public address came over HTTPS, with or without a header that says so.

    Otherwise the links in their answers would lead a client, with its token, to plain HTTP.
    """
    host = (b"host", urlsplit(settings.PUBLIC_URL).netloc.encode())

    async def served(scope: Any, receive: Any, send: Any) -> None:
        if host in scope.get("headers", ()):
            scope["scheme"] = "https"
        await application(scope, receive, send)

    return served
