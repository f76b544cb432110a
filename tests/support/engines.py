"""Throwaway PostgreSQL and Redis servers on loopback, from the system's packages. The tests use them too.

`python -m tests.support.engines COMMAND...` runs a command with DATABASE_URL and REDIS_URL set to a pair of them.
"""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import time
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import psycopg
from redis import Redis, RedisError

from tests.support.server import free_port, throwaway


def postgres_programs() -> Path | None:
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debians[-1] if debians else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


def are_installed() -> bool:
    return bool(postgres_programs() and shutil.which("redis-server"))


class Engine:
    url: str
    command: list[str]
    stop_signal = signal.SIGTERM

    def __init__(self, folder: Path) -> None:
        self.folder, self.port, self.password = folder, free_port(), secrets.token_hex(16)
        self.log = folder / "log"
        self.options: dict[str, Any] = {"cwd": folder}

    def answers(self) -> bool:
        raise NotImplementedError

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.options)
        deadline = time.monotonic() + 120
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(f"{self.command[0]} did not start:\n{self.log.read_text()}")
            time.sleep(0.05)

    def stop(self, how: int | None = None) -> None:
        self.process.send_signal(how or self.stop_signal)
        self.process.wait(120)


class Postgres(Engine):
    stop_signal = signal.SIGINT  # ends the sessions rather than wait for them

    def __init__(self, folder: Path, **settings: str) -> None:
        super().__init__(folder)
        programs, self.data = postgres_programs() or Path(), folder / "data"
        (folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.options |= {"user": "postgres", "group": "postgres"}
            for path in (folder, folder / "password"):
                shutil.chown(path, "postgres")
        account = ["--username=remembrancer", "--pwfile=password", "--auth=scram-sha-256"]
        initdb = [str(programs / "initdb"), "data", "--no-sync", "--encoding=UTF8", "--no-locale", *account]
        subprocess.run(initdb, check=True, capture_output=True, **self.options)
        settings |= {"port": str(self.port), "listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        self.command = [str(programs / "postgres"), "-D", "data", *(f"--{k}={v}" for k, v in settings.items())]
        self.url = f"postgres://remembrancer:{self.password}@127.0.0.1:{self.port}/postgres"

    def answers(self) -> bool:
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self) -> str:
        name = f"db_{secrets.token_hex(6)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name


class RedisServer(Engine):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        address = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password]
        self.command = ["redis-server", *address, "--save", ""]
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def answers(self) -> bool:
        try:
            with Redis.from_url(self.url) as client:
                return bool(client.ping())
        except RedisError:
            return False


def postgres(**settings: str) -> AbstractContextManager[Postgres]:
    return throwaway(Postgres, **settings)


def redis() -> AbstractContextManager[RedisServer]:
    return throwaway(RedisServer)


if __name__ == "__main__":
    with postgres(fsync="off") as database, redis() as cache:
        urls = {"DATABASE_URL": database.new_database(), "REDIS_URL": cache.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | urls).returncode)
