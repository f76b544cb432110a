"""Makes SQLite's writers take turns, in the order in which they came.

SQLite has a waiting writer sleep and try again, up to 100 ms apart, so under load an unlucky one starves. Here only
the writer at the head of a queue waits for SQLite's lock. That lock is still what keeps writers apart.
"""

import fcntl
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS

WAIT_SECONDS = 30
TAKES_THE_LOCK = ("BEGIN", "INSERT", "UPDATE", "DELETE", "PRAGMA wal_checkpoint")

_threads = threading.Lock()
_installed: WeakKeyDictionary[Any, ExitStack] = WeakKeyDictionary()


def install(connection: Any, **_: Any) -> None:
    """Receives `connection_created`. The wrapper stays for as long as the connection's object does."""
    if connection.vendor == "sqlite" and connection.alias == DEFAULT_DB_ALIAS and connection not in _installed:
        _installed[connection] = ExitStack()
        _installed[connection].enter_context(connection.execute_wrapper(_in_turn))


def _in_turn(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    connection = context["connection"]
    if connection.connection.in_transaction or not sql.startswith(TAKES_THE_LOCK):
        return execute(sql, params, many, context)
    with ExitStack() as turn:
        # Queue among this process's threads first, and then among processes.
        if _threads.acquire(timeout=WAIT_SECONDS):
            turn.callback(_threads.release)
            with suppress(OSError):
                handle = _lock_file(str(connection.settings_dict["NAME"]))
                fcntl.flock(handle, fcntl.LOCK_EX)
                turn.callback(fcntl.flock, handle, fcntl.LOCK_UN)
        return execute(sql, params, many, context)


@cache
def _lock_file(database: str) -> int:
    return os.open(f"{database}-turn", os.O_RDONLY | os.O_CREAT, 0o600)
