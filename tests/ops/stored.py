"""Data folders and exports from each version, which every later version must open whole.

At a release, add one with: .venv/bin/python -m tests.ops.stored
Their keys and tokens are for these tests alone.
"""

import json
import sqlite3
import tarfile
import tempfile
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.support import tour
from tests.support.model_server import scripted
from tests.support.operations import sql
from tests.support.server import Client, Server

FOLDER = Path(__file__).parents[1] / "operations" / "versions"
VERSIONS = sorted(FOLDER.glob("*.*"), key=lambda path: [int(number) for number in path.name.split(".")])
DATABASE = "remembrancer.sqlite3"


def build(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, scripted() as models:
        server = Server(Path(scratch))
        server.start()
        try:
            toured = tour.take(server, models, "Juniper")
            known = {"made": time.time(), "token": toured.api.token, "totp": toured.totp_secret}
            known["shown"] = tour.everything(toured.api)
            (folder / "export.json").write_text(toured.visitor.get("/api/v1/export/json/").text)
        finally:
            server.stop()
        sql(server, "VACUUM")
        with tarfile.open(folder / "data-folder.tar.gz", "w:gz") as archive:
            for name in (DATABASE, "master.key", "secret.key"):
                archive.add(server.home / name, name)
    (folder / "known.json").write_text(json.dumps(known, indent=1, ensure_ascii=False) + "\n")


def unpack(folder, home, models):
    """As if it had been made just now, so that nothing in it has run out. Returns what is known of it."""
    home.mkdir(mode=0o700)
    with tarfile.open(folder / "data-folder.tar.gz") as archive:
        archive.extractall(home, filter="data")
    known = json.loads((folder / "known.json").read_text())
    age = f"{int(time.time() - known['made'])} seconds"
    with closing(sqlite3.connect(home / DATABASE)) as database, database:
        database.execute("UPDATE chats_connection SET base_url = ?", [models.url])
        columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE c.type = 'datetime'"
        for table, column in database.execute(columns).fetchall():
            database.execute(
                f'UPDATE {table} SET "{column}" = datetime("{column}", ?) || substr("{column}", 20)', [age]
            )
    return known


def assert_whole(server, known):
    assert _as_in(known["shown"], tour.everything(Client(server.port, known["token"]))) == _as_in(
        known["shown"], known["shown"]
    )
    visitor = tour.Visitor(server.port)
    visitor.sign_in(known["totp"])
    assert any(chat["temporary"] for chat in visitor.get("/settings/data/export/").json()["chats"])
    assert "bram@example.org" in visitor.get("/console/people/").text


def _as_in(old, new):
    """Without the times, which have been moved, the sentences of explanation, and fields that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: _as_in(old[key], new.get(key)) for key in old if not key.endswith("_at") and key != "detail"}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(_as_in, old, new))
    return new


def portable(export):
    """An export's notes, with each project's name in place of its id."""
    names = {project["id"]: project["name"] for project in export["projects"]}
    return [(n["text"], n["kind"], n["pinned"], n["created_at"], names.get(n["project"])) for n in export["notes"]]


if __name__ == "__main__":
    build(FOLDER / version("remembrancer"))
