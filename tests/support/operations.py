"""What the tests of running servers share. It imports nothing of the product's."""

import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import psycopg
import pytest

from tests.support.server import LOCAL, Client

ROOT = Path(__file__).parents[2]
LINES = 12  # in each of the numbered imports


def succeeds(server, *arguments):
    done = server.run(*map(str, arguments))
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fails(server, *arguments):
    """All that the command said."""
    done = server.run(*map(str, arguments))
    assert done.returncode == 1, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def sql(server, statement):
    if url := server.env.get("DATABASE_URL"):
        with psycopg.connect(url, autocommit=True) as database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []
    with closing(sqlite3.connect(server.home / "remembrancer.sqlite3", timeout=60)) as database, database:
        return database.execute(statement).fetchall()


def notes(person, query=""):
    found, page = [], f"notes/?page_size=1000{query}"
    while page:
        answer = person.ok("GET", page)
        found += answer["results"]
        page = answer["next"] and answer["next"].partition("/api/v1/")[2]
    return found


def texts(person):
    return {note["text"] for note in notes(person)}


def add(person, text, **fields):
    return person.ok("POST", "notes/", {"text": text, **fields})


def new_chat(person, **fields):
    return person.ok("POST", "chats/", fields)["id"]


def turn(person, message, chat=None):
    return person.ok("POST", f"chats/{chat or new_chat(person)}/turns/", {"message": message, "model": LOCAL})


def try_to_sign_in(port, email="nobody@example.org", **headers):
    proof = "a" * 32
    headers |= {"Cookie": f"remembrancer_csrf={proof}", "Content_Type": "application/x-www-form-urlencoded"}
    form = urlencode({"csrfmiddlewaretoken": proof, "login": email, "password": "not it"}).encode()
    return Client(port).send("POST", "/accounts/login/", form, **headers)


def batch(number):
    return {"text": "\n".join(f"Shelf {number} has a jar marked {line}" for line in range(LINES))}


def batches(person):
    counts = Counter(int(text.split()[1]) for text in texts(person) if text.startswith("Shelf"))
    assert set(counts.values()) <= {LINES}, "half an import or half an erasure"
    return set(counts)


def learn_after_each_turn(server):
    sql(server, "UPDATE accounts_installation SET learn_when = 'turn'")


def contents(*folders):
    """The bytes of every file, by its path."""
    found = {}
    for path in (path for folder in folders for path in folder.rglob("*")):
        try:
            found[path] = path.read_bytes()
        except (IsADirectoryError, FileNotFoundError):
            continue
    return found


def in_namespace(kind, scenario, folder):
    """Run `scenario(folder)` in a process with a new "net" or "mount" namespace."""
    unshare = ["unshare", "--map-root-user", f"--{kind}"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("This system does not give out namespaces.")
    script = f"import pathlib, {scenario.__module__} as m; m.{scenario.__name__}(pathlib.Path({str(folder)!r}))"
    done = subprocess.run([*unshare, sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
