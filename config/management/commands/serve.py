import errno
import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.urls import get_resolver

from accounts import installation, invitations, jobs
from config import children, startup
from config.asgi import application

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Migrates, then runs the web server, the worker and the scheduler."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: %(default)s)")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        # The server passes a signal on once it has finished its requests.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: sys.exit(0))
        with listen(host, port) as listener:
            startup.prepare_data()
            startup.prepare_model()
            name = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
            settings.ALLOWED_HOSTS.append(name)
            installation.remember_address(f"http://{name}:{listener.getsockname()[1]}")
            jobs.release_all()
            get_resolver().url_patterns  # noqa: B018  (imports every view now, not in the first request)
            config = uvicorn.Config(
                application,
                lifespan="auto",
                ws="none",
                log_config=None,
                access_log=False,  # a search's words are in its URL
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=5,
            )
            with children.running("worker", "scheduler"):
                self.announce()
                connection.close()
                uvicorn.Server(config).run([listener])

    def announce(self) -> None:
        self.stdout.write(f"Remembrancer is running at {installation.address()}/ (Ctrl-C stops it).")
        self.stdout.write(f"Its data is in {settings.HOME}. Keep a copy of the master key apart from the data.")
        if link := invitations.first_owner_link():
            self.stdout.write(f"\nCreate the owner's account with this link, which works once:\n\n    {link}\n")
        self.stdout.flush()


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        busy = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        fault = f"Port {port} is already in use" if busy else f"Cannot listen on {host}, port {port} ({error})"
        raise CommandError(
            f"{fault}. Choose another with `make run PORT=8080` or `remembrancer serve --host HOST --port 8080`."
        ) from None
