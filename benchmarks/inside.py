"""Runs a function in a process of its own that has opened a throwaway server's database."""

import os
import subprocess
import sys
from importlib import import_module

from tests.support.server import Server


def call(server: Server, module: str, function: str, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", __name__, module, function, *arguments], env=server.env, check=True)


if __name__ == "__main__":
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    getattr(import_module(sys.argv[1]), sys.argv[2])(*sys.argv[3:])
