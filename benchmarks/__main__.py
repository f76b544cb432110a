import argparse
import os
from importlib import import_module
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from tests.support.server import running

# A module is a benchmark if it has a `run(server)`.
NAMES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef run(" in path.read_text())

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Times a throwaway server on loopback.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; all by default")
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    for name in names:
        with running() as server:
            server.person("--owner").ok("PATCH", "org/", {"note_limit": 10_000})
            import_module(f"benchmarks.{name}").run(server)
