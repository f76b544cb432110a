"""What the files hold: after every feature has been used, and after an erasure."""

import base64
import re
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from cryptography.fernet import Fernet, InvalidToken

from tests.support import engines, tour
from tests.support.model_server import scripted
from tests.support.operations import contents, in_namespace, notes, sql, succeeds
from tests.support.scaled import wait_for
from tests.support.server import Server
from training import material

pytestmark = pytest.mark.own_servers
WORD = "Zanzibrook"


def disguises(text):
    """As it is, and as the encodings that are not encryption would store it."""
    raw = text.encode()
    shifted = [base64.b64encode(bytes(shift) + raw)[4 if shift else 0 : -4] for shift in range(3)]
    return [raw, raw.lower(), raw.hex().encode(), text.encode("utf-16-le"), *shifted]


def test_no_file_log_queue_or_redis_key_holds_a_word_that_every_feature_has_seen(install, engine, request, tmp_path):
    watching = {"REMEMBRANCER_LOG_LEVEL": "info", "REMEMBRANCER_METRICS_TOKEN": "watch"}
    server = install(TMPDIR=str(tmp_path), **watching, **engine)
    folders, seen = [server.home.parent, tmp_path], {}
    if engine:
        folders.append(request.getfixturevalue("postgres").folder)
        monitor = socket.create_connection(("127.0.0.1", (redis := request.getfixturevalue("redis")).port))
        monitor.sendall(f"AUTH {redis.password}\r\nMONITOR\r\n".encode())
    server.start()
    with scripted() as models:
        toured = tour.take(server, models, WORD)
    succeeds(server, "backup", tmp_path)
    seen["metrics"] = toured.api.ok("GET", "/metrics", Authorization="Bearer watch").encode()
    seen["cookies"] = str(dict(toured.visitor.http.cookies)).encode().replace(toured.secrets[3].encode(), b"")
    if engine:
        sql(server, "CHECKPOINT")
        with monitor, monitor.makefile("rb") as commands:
            monitor.sendall(b"QUIT\r\n")
            seen["all that was said to Redis"] = commands.read()
        assert b"dispatch" in seen["all that was said to Redis"]
    else:
        assert server.home / "remembrancer.sqlite3-wal" in contents(*folders)
    seen |= contents(*folders)

    assert b'"route": "/api/v1/notes/"' in seen[server.log]
    assert any(tour.EMAIL.encode() in content for content in seen.values())  # so the search does see stored text
    wanted = [*disguises(WORD), *(secret.encode() for secret in toured.secrets)]
    assert [(where, form) for where, content in seen.items() for form in wanted if form in content] == []


def tour_without_a_network(folder):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = Server(folder)
    server.env = {name: value for name, value in server.env.items() if not name.lower().endswith("_proxy")}
    server.start()
    try:
        with scripted() as models:
            tour.take(server, models, WORD)
        succeeds(server, "doctor")
    finally:
        server.stop()
    # The kernel counts each try to reach another machine, and each question to a name server on loopback.
    lines = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {
        f"{names[0]}{name}": int(value)
        for names, values in zip(lines[::2], lines[1::2], strict=True)
        for name, value in zip(names[1:], values[1:], strict=True)
    }
    with suppress(FileNotFoundError):
        counts |= {name: int(value) for name, value in map(str.split, Path("/proc/net/snmp6").read_text().splitlines())}
    assert counts["Tcp:ActiveOpens"]
    print(sum(counts.get(name, 0) for name in ("Ip:OutNoRoutes", "Ip6OutNoRoutes", "Udp:OutDatagrams")))


def test_with_the_model_on_disk_nothing_tries_to_reach_another_machine(tmp_path):
    assert in_namespace("net", tour_without_a_network, tmp_path) == "0\n"


class Remains:
    """What someone with the master key and the database's raw files can recover of the notes that are there now."""

    def __init__(self, server, folder):
        self.folder, self.master = folder, Fernet((server.home / "master.key").read_text().split()[0])
        rows = sql(server, "SELECT note_id, sealed_text, sealed_vector FROM memory_noteversion")
        self.sealed = [
            (str(note).replace("-", ""), bytes(text)[:28], bytes(vector)[:28]) for note, text, vector in rows
        ]
        self.keys = {self.master.decrypt(key) for (key,) in sql(server, "SELECT notes_key FROM memory_memory")}

    def files(self, part=""):
        return b"".join(content for path, content in contents(self.folder).items() if part in str(path))

    def notes(self, raw):
        return {note for note, text, vector in self.sealed if text in raw or vector in raw}

    def old_keys(self, raw):
        found = set()
        for token in re.findall(rb"gAAAAA[\w-]{176}[\w=-]{2}", raw):  # a wrapped key's length
            with suppress(InvalidToken):
                found.add(self.master.decrypt(token))
        return found & self.keys


def ids(found):
    return {note["id"].replace("-", "") for note in found}


def test_after_erasure_the_master_key_and_sqlites_raw_files_recover_no_erased_note(install):
    server = install()
    server.start()
    ada, bram = server.person("--owner"), server.person()
    project = ada.ok("POST", "projects/", {"name": "Harbour"})["id"]
    ada.ok("PATCH", "settings/", {"include_sensitive": True})
    bram.ok("PATCH", "settings/", {"include_sensitive": True})
    lines = iter(material.notes(450))
    for _ in range(15):  # in turn, so that they share pages
        for person, place in ((ada, None), (bram, None), (ada, project)):
            person.ok("POST", "import/", {"text": "\n".join(next(lines) for _ in range(10)), "project": place})
    for note in notes(ada)[::9]:
        ada.ok("PATCH", f"notes/{note['id']}/", {"text": f"{note['text']}, or so I believe"})
    remains = Remains(server, server.home)
    assert remains.old_keys(remains.files()) == remains.keys

    def only_what_is_kept_remains():
        assert remains.notes(remains.files()) == ids(notes(ada) + notes(bram))

    only_what_is_kept_remains()
    for note in notes(ada)[::3]:
        ada.ok("DELETE", f"notes/{note['id']}/")
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "project", "project": project})
    only_what_is_kept_remains()
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    only_what_is_kept_remains()
    assert len(remains.old_keys(remains.files())) == 1  # Bram's


@pytest.mark.parametrize("wal_recycle", ["on", "off"])
def test_on_postgresql_erased_notes_leave_the_tables_the_statistics_and_the_log(install, installed, wal_recycle):
    with engines.postgres(fsync="off", wal_recycle=wal_recycle) as postgres:
        site = install(webs=1, workers=0, DATABASE_URL=postgres.new_database())
        site.start()
        ada = site.person()
        ada.ok("PATCH", "settings/", {"include_sensitive": True})
        ada.load(material.notes(100))
        sql(site, "ANALYZE")
        sql(site, "CHECKPOINT")
        remains = Remains(site, postgres.data)

        def left():
            sql(site, "CHECKPOINT")
            found = map(remains.files, ["/base/", "/pg_wal/"])
            return [(len(remains.notes(raw)), len(remains.old_keys(raw))) for raw in found]

        ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
        assert left() == [(100, 1), (100, 1)]  # so the search does see them
        site.commands["worker"] = ["worker"]
        site.start()
        wait_for(lambda: not sql(site, "SELECT 1 FROM core_pendingrewrite"), pause=0.3)
        assert left() == [(0, 0), (0, 0)]
        assert not sql(site, "SELECT 1 FROM pg_stats WHERE attname IN ('notes_key', 'sealed_text', 'email')")
