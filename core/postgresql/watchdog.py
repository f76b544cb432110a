"""Turns the endless wait for a frozen PostgreSQL server into a database error.

The kernel of a frozen server still acknowledges packets, so TCP timeouts never fire, and a statement timeout would also
end backups and migrations. A busy server accepts new connections and a frozen one does not, so the watchdog tries one.
It polls the connections from its own thread, which adds nothing to a query.
"""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakSet

import psycopg
from psycopg.pq import TransactionStatus

POLL_SECONDS = 0.25
STALL_SECONDS = 2  # A connection that waits this long causes a probe.
MIN_CONNECT_TIMEOUT = 2  # libpq raises shorter timeouts to this.

log = logging.getLogger(__name__)


class Watchdog:
    def __init__(self) -> None:
        self.server_is_frozen = False
        self._params: dict[str, Any] = {}
        self._connections: WeakSet[psycopg.Connection] = WeakSet()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def connect(self, open_connection: Callable[[], psycopg.Connection], params: dict[str, Any]) -> psycopg.Connection:
        """Open a connection and watch it. This fails at once while the server is frozen."""
        with self._lock:
            self._params = params
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._run, name="database watchdog", daemon=True)
                self._thread.start()
        if self.server_is_frozen:
            raise psycopg.OperationalError("the server is not responding")
        started = time.monotonic()
        try:
            connection = open_connection()
        except psycopg.OperationalError:
            if self._timed_out(started):
                self._record(frozen=True)
            raise
        with self._lock:
            self._connections.add(connection)
        return connection

    def _run(self) -> None:
        waiting_since: dict[psycopg.Connection, float] = {}
        while True:
            now = time.monotonic()
            waiting_since = {connection: waiting_since.get(connection, now) for connection in self._waiting()}
            if self.server_is_frozen or any(now - since >= STALL_SECONDS for since in waiting_since.values()):
                self._probe()
                waiting_since = {}
            else:
                time.sleep(POLL_SECONDS)

    def _probe(self) -> None:
        """Only a timeout counts as frozen. A server that answers "too many connections" is still working."""
        started = time.monotonic()
        try:
            psycopg.connect(**self._params).close()
            frozen = False
        except (psycopg.Error, OSError):
            frozen = self._timed_out(started)
        self._record(frozen)
        if frozen:
            for connection in self._waiting():
                _interrupt(connection)

    def _timed_out(self, started: float) -> bool:
        # The error's class cannot tell: for a host with several addresses, psycopg raises the last address's error.
        return time.monotonic() - started >= max(float(self._params["connect_timeout"]), MIN_CONNECT_TIMEOUT)

    def _record(self, frozen: bool) -> None:
        if frozen != self.server_is_frozen:
            self.server_is_frozen = frozen
            log.warning("PostgreSQL has stopped responding." if frozen else "PostgreSQL is responding again.")

    def _waiting(self) -> list[psycopg.Connection]:
        with self._lock:
            return [connection for connection in self._connections if _is_waiting(connection)]


def _is_waiting(connection: psycopg.Connection) -> bool:
    return connection.info.transaction_status == TransactionStatus.ACTIVE


def _interrupt(connection: psycopg.Connection) -> None:
    """Shut the socket down, so that the waiting thread gets an error and closes the connection itself."""
    with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(connection.fileno())) as duplicate:
        # If the connection closed just now, its file descriptor may already belong to another socket.
        if _is_waiting(connection):
            duplicate.shutdown(socket.SHUT_RDWR)
