"""A Celery broker in a folder, one file a message.

Kombu's own filesystem transport writes each file in place, so its worker can read half of one and die.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    @property
    def folder(self) -> Path:
        folder = Path(self.connection.client.transport_options["folder"])
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _put(self, queue: str, message: dict, **_: Any) -> None:
        draft = self.folder / f"{time.time_ns()}-{uuid.uuid4()}.draft"
        try:
            draft.write_text(dumps(message))
            draft.rename(draft.with_suffix(f".{queue}"))
        except OSError:
            draft.unlink(missing_ok=True)
            raise

    def _get(self, queue: str, timeout: float | None = None) -> dict:
        for path in sorted(self.folder.glob(f"*.{queue}")):
            try:
                text = path.read_text()
                path.unlink()
                return loads(text)
            except (FileNotFoundError, ValueError):
                # Another worker took the file, or a power failure truncated it. Due work is found again either way.
                continue
        raise Empty

    def _size(self, queue: str) -> int:
        return sum(1 for _ in self.folder.glob(f"*.{queue}"))


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.1

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        """Return quickly, because a worker acknowledges messages, and so can take more, only between these calls."""
        super().drain_events(connection, timeout=self.polling_interval)
