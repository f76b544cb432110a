"""Holds what the product's commands share."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error as DatabaseFailure
from django.db import connections

from ops import drafts, storage_faults

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class OperationsCommand(BaseCommand):
    """Removes what killed commands have left before it runs, and names the cause if the database fails."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        drafts.remove_abandoned()
        try:
            return super().execute(*args, **options)
        except DatabaseFailure as error:
            raise CommandError(str(storage_faults.diagnose(error))) from None


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Let the block clean up when a signal asks the process to stop. The process then ends by that signal."""
    received: list[int] = []

    def interrupt(number: int, frame: Any) -> None:
        received.append(number)
        if len(received) == 1:  # A second signal must not interrupt the cleaning up.
            raise KeyboardInterrupt

    # A signal that is ignored, as SIGHUP is under `nohup`, stays ignored.
    wanted = [number for number in STOP_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]
    previous = {number: signal.signal(number, interrupt) for number in wanted}
    try:
        yield
    finally:
        if received:
            try:
                connections.close_all()  # SQLite deletes its log, which may hold uncommitted rows.
                drafts.remove_abandoned()  # The signal may have come while a draft was being removed.
            finally:
                signal.signal(received[0], signal.SIG_DFL)
                signal.raise_signal(received[0])
        for number, handler in previous.items():
            signal.signal(number, handler)
