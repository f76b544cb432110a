"""The processes that `serve` runs beside the web server. They end with it, however it ends."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

MARK = "REMEMBRANCER_CHILD"
log = logging.getLogger(__name__)


@contextmanager
def running(*commands: str) -> Iterator[None]:
    """Keep each `remembrancer` command running until the block ends."""
    children = {command: _start(command) for command in commands}
    stopping = threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(2):
            for command, child in children.items():
                if child.poll() is not None:
                    log.error("The %s stopped with status %s, and is being started again.", command, child.returncode)
                    children[command] = _start(command)

    watcher = threading.Thread(target=restart_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children.values():
            child.kill()  # a job cut short is still due, and runs at the next start
            child.communicate()


def is_child() -> bool:
    return MARK in os.environ


def end_with_parent() -> None:
    """In a child of `serve`, exit once its pipe closes. That happens even when `serve` is killed outright."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    if is_child():
        threading.Thread(target=wait, daemon=True).start()


def _start(command: str) -> subprocess.Popen:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "config", command],
        env=os.environ | {MARK: "1"},
        stdin=subprocess.PIPE,
        process_group=0,  # Ctrl-C goes to `serve` alone, which then stops its children
    )
