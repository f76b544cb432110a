"""A throwaway `remembrancer serve` on loopback, and a client for it. The end-to-end tests use these too."""

import http.client
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import uvicorn

COMMAND = str(Path(sys.executable).parent / "remembrancer")
LOCAL = {"name": "local-model", "context_window": 8192, "location": "local"}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def in_thread(application: Any, lifespan: Literal["auto", "off"] = "off") -> Iterator[int]:
    """Serve an ASGI application from this process, and give its port."""
    config = uvicorn.Config(application, lifespan=lifespan, ws="none", log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join(10)


class Client:
    """One person, over one kept-alive connection."""

    def __init__(self, port: int, token: str = "") -> None:
        self.port, self.token = port, token
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        self._used_at = 0.0

    def open(self, method: str, path: str, body: Any = None, **headers: str) -> http.client.HTTPResponse:
        sock = self._connection.sock
        if time.monotonic() - self._used_at > 2 or (sock and select.select([sock], [], [], 0)[0]):  # idle, or closed
            self._connection.close()
        encoded = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self._connection.request(method, path if path[0] == "/" else f"/api/v1/{path}", encoded, self.headers | named)
        response = self._connection.getresponse()
        self._used_at = time.monotonic()
        return response

    def send(self, method: str, path: str, body: Any = None, **headers: str) -> tuple[int, Any]:
        response = self.open(method, path, body, **headers)
        content = response.read()
        is_json = content and "json" in response.getheader("Content-Type", "")
        return response.status, json.loads(content) if is_json else content.decode(errors="replace")

    def ok(self, method: str, path: str, body: Any = None, **headers: str) -> Any:
        status, answer = self.send(method, path, body, **headers)
        if status >= 300:
            raise RuntimeError(f"{method} {path}: {status} {answer!r:.300}")
        return answer

    def load(self, notes: list[str]) -> None:
        for start in range(0, len(notes), 200):
            self.ok("POST", "import/", {"text": "\n".join(notes[start : start + 200])})

    def settle(self, seconds: float = 600) -> None:
        """Wait for the person's background jobs."""
        deadline = time.monotonic() + seconds
        while self.ok("GET", "status/")["pending"]:
            if time.monotonic() > deadline:
                raise TimeoutError("Background jobs are still pending.")
            time.sleep(0.1)


class Server:
    def __init__(self, folder: Path, **settings: str) -> None:
        self.home, self.log, self.port = folder / "home", folder / "serve.log", free_port()
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("REMEMBRANCER_")}
        self.env = {name: value for name, value in inherited.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        self.env |= {"REMEMBRANCER_HOME": str(self.home), "REMEMBRANCER_RATE_LIMIT": "0", **settings}
        self.people = 0

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([COMMAND, *arguments], env=self.env, capture_output=True, text=True, timeout=300)

    def start(self) -> None:
        with self.log.open("ab") as log:
            command = [COMMAND, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log, start_new_session=True)
        deadline = time.monotonic() + 300
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if Client(self.port).send("GET", "/healthz")[0] == 200:
                    return
            time.sleep(0.05)
        self.stop(signal.SIGKILL)
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def stop(self, how: int = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.process.wait(30)

    def person(self, *options: str) -> Client:
        self.people += 1
        done = self.run("adduser", f"person{self.people}@example.org", "--token", *options)
        done.check_returncode()
        return Client(self.port, done.stdout.split()[-1])


@contextmanager
def throwaway(kind: Any, **settings: str) -> Iterator[Any]:
    """A server of this kind, started in a folder that goes with it."""
    with tempfile.TemporaryDirectory(prefix="remembrancer-") as folder:
        server = kind(Path(folder), **settings)
        server.start()
        try:
            yield server
        finally:
            server.stop()


def running(**settings: str) -> AbstractContextManager[Server]:
    return throwaway(Server, **settings)
