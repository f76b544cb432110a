"""A throwaway installation whose web processes, workers and scheduler run apart. The tests use it too."""

import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tests.support.server import COMMAND, Client, Server, free_port


def wait_for(condition: Callable[[], Any], seconds: float = 180, pause: float = 0.05) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("What was waited for did not happen.")
        time.sleep(pause)
    return result


class Scaled(Server):
    """Its parts have names such as "web 0", "worker 1" and "scheduler". Its `port` is the first web process's."""

    def __init__(self, folder: Path, webs: int = 1, workers: int = 1, **settings: str) -> None:
        super().__init__(folder, **settings)
        self.ports = [self.port, *(free_port() for _ in range(webs - 1))]
        self.commands = {f"web {number}": ["web", "--port", str(port)] for number, port in enumerate(self.ports)}
        self.commands |= {f"worker {number}": ["worker"] for number in range(workers)} | {"scheduler": ["scheduler"]}
        self.parts: dict[str, subprocess.Popen] = {}

    def start(self) -> None:
        """Start whichever parts are not running."""
        with self.log.open("ab") as log:
            for name in self.commands.keys() - self.parts.keys():
                self.parts[name] = subprocess.Popen(
                    [COMMAND, *self.commands[name]], env=self.env, stdout=log, stderr=log
                )
        try:
            wait_for(self._is_up, 300)
        except BaseException:
            self.stop()
            raise

    def kill(self, *names: str, how: int = signal.SIGKILL) -> None:
        for name in names:
            self.parts[name].send_signal(how)
        for name in names:
            self.parts.pop(name).wait(60)

    def stop(self, how: int = signal.SIGKILL) -> int:
        self.kill(*self.parts, how=how)
        return 0

    def _is_up(self) -> bool:
        if ended := [name for name, process in self.parts.items() if process.poll() is not None]:
            raise RuntimeError(f"{ended} did not start:\n{self.log.read_text()}")
        with suppress(OSError):
            return all(Client(port).send("GET", "/healthz")[0] == 200 for port in self.ports)
        return False
