"""Writers wait for their turn here, and each is woken as soon as the one before has ended.

Left to SQLite they sleep up to 100 ms between tries, so under load the database idles and an unlucky writer starves.
This is only a queue: SQLite's own lock is still what keeps writers apart.
"""

import fcntl
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any

from django.db.backends.sqlite3 import base

PATIENCE_SECONDS = 30
WRITES = ("INSERT", "UPDATE", "DELETE", "VACUUM", "PRAGMA wal_checkpoint")
_threads = threading.Lock()


@cache
def _lock_file(database: str) -> int:
    return os.open(f"{database}-turn", os.O_RDONLY | os.O_CREAT, 0o600)


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn = ExitStack()
        self.execute_wrappers.append(self._queue_lone_write)

    def _wait_for_turn(self) -> None:
        """Among this process's threads, and then among processes."""
        if _threads.acquire(timeout=PATIENCE_SECONDS):
            self._turn.callback(_threads.release)
            with suppress(OSError):
                handle = _lock_file(str(self.settings_dict["NAME"]))
                fcntl.flock(handle, fcntl.LOCK_EX)
                self._turn.callback(fcntl.flock, handle, fcntl.LOCK_UN)

    def _queue_lone_write(self, execute: Callable[..., Any], sql: str, *args: Any) -> Any:
        if self.in_atomic_block or not sql.startswith(WRITES):
            return execute(sql, *args)
        with self._turn:
            self._wait_for_turn()
            return execute(sql, *args)

    def _start_transaction_under_autocommit(self) -> None:
        self._wait_for_turn()
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._turn.close()
            raise

    def _commit(self) -> None:
        with self._turn:
            super()._commit()  # type: ignore[misc]

    def _rollback(self) -> None:
        with self._turn:
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        with self._turn:
            super()._close()  # type: ignore[misc]
