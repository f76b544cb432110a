"""Upgrades from version 0.1.0, whose chats belonged to a name, on both databases."""

import sqlite3
import uuid
from contextlib import closing

import psycopg
import pytest
from cryptography.fernet import Fernet

from accounts.tokens import digest
from core.encryption import Cipher
from tests.ops import stored
from tests.support.operations import contents, sql, succeeds
from tests.support.scaled import wait_for
from tests.support.server import Client

pytestmark = pytest.mark.own_servers

FIRST = stored.VERSIONS[0]
ITS_MIGRATIONS = {"accounts": "0002", "chats": "0001", "memory": "0001", "projects": "0001"}


class OldDatabase:
    """Adds rows to the stored database as that version would have written them."""

    def __init__(self, home):
        self.database = sqlite3.connect(home / stored.DATABASE, isolation_level=None)
        self.database.row_factory = sqlite3.Row
        self.chat = dict(self.database.execute("SELECT * FROM chats_chat WHERE NOT temporary").fetchone())
        self.token = dict(self.database.execute("SELECT * FROM accounts_token").fetchone())
        self.person = self.token["person_id"] = self.chat["person_id"]
        key = self.database.execute("SELECT content_key FROM accounts_keyring WHERE person_id = ?", [self.person])
        master = Fernet((home / "master.key").read_text())
        self.cipher = Cipher(master.decrypt(key.fetchone()[0]).decode(), uuid.UUID(self.person))

    def insert(self, table, row):
        columns, marks = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
        self.database.execute(f"INSERT INTO {table} ({columns}) VALUES ({marks})", list(row.values()))

    def add_token(self, name, day):
        secret = f"rmb_{uuid.uuid4()}"
        fields = {"id": uuid.uuid4().hex, "digest": digest(secret), "scope": "chat", "project_id": None}
        fields |= {"sealed_name": self.cipher.seal(name.encode(), "token name"), "shared_app_id": None}
        self.insert("accounts_token", self.token | fields | {"created_at": f"2026-01-{day:02} 00:00:00"})
        return secret

    def add_chat(self, app, day, key="", **fields):
        fields |= {"id": uuid.uuid4().hex, "sealed_app": self.cipher.seal(app.encode(), "chat app"), "key": key}
        fields |= {"project_id": None, "archived": 0, "created_at": f"2026-01-{day:02} 00:00:00"}
        self.insert("chats_chat", self.chat | fields)
        return str(uuid.UUID(fields["id"]))


def reached(server, token):
    return [chat["id"] for chat in Client(server.port, token).ok("GET", "chats/")["results"]]


def test_each_chat_goes_to_the_one_token_that_could_have_started_it(install, model_server):
    server = install()
    known = stored.unpack(FIRST, server.home, model_server)
    old = OldDatabase(server.home)
    tokens = {name: old.add_token(name, 10) for name in ("Phone", "Claude", "Twin")}
    tokens["other twin"] = old.add_token("Twin", 11)
    phones = old.add_chat("Phone", 12, key=old.cipher.fingerprint(b"one", "chat None Phone"), send_outside=1)
    nobodys = [old.add_chat("Phone", 5), old.add_chat("Claude", 12, key="imported"), old.add_chat("Twin", 12)]
    old.insert("chats_importedchat", {"person_id": old.person, "key": "imported", "learned": 0, "kept": 0})
    app = old.database.execute("UPDATE accounts_sharedapp SET created_at = '2026-01-01' RETURNING name").fetchone()[0]
    shared, tokens["namesake of the app"] = old.add_chat(app, 12), old.add_token(app, 20)
    old.database.close()

    server.start()
    assert [reached(server, token) for token in tokens.values()] == [[phones], [], [], [], []]
    assert set(nobodys) <= set(reached(server, known["token"]))
    assert [(uuid.UUID(shared).hex,)] == sql(server, "SELECT id FROM chats_chat WHERE shared_app_id IS NOT NULL")
    phone = Client(server.port, tokens["Phone"])
    asking = {"model": "scripted", "messages": [{"role": "user", "content": "Hello"}]}
    assert phone.open("POST", "/v1/chat/completions", asking, X_Chat_Id="one").headers["X-Remembrancer-Chat"] == phones


def test_a_postgresql_database_opens_whole_and_loses_the_samples_that_analyze_took(install, model_server, postgres):
    server = install(DATABASE_URL=postgres.new_database())
    known = stored.unpack(FIRST, server.home, model_server)
    steps = "; ".join(f"call_command('migrate', {app!r}, {name!r})" for app, name in ITS_MIGRATIONS.items())
    others = (
        "[call_command('migrate', app) for app in ('account', 'mfa', 'socialaccount', 'sessions', 'admin', 'auth')]"
    )
    succeeds(server, "shell", "-c", f"from django.core.management import call_command; {steps}; {others}")
    with (
        closing(sqlite3.connect(server.home / stored.DATABASE)) as source,
        psycopg.connect(server.env["DATABASE_URL"]) as target,
    ):
        listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for table in [name for (name,) in source.execute(listing) if not name.startswith(("django_", "auth_"))]:
            rows = source.execute(f"SELECT * FROM {table}")
            columns = [f'"{column[0]}"' for column in rows.description]
            insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
            for row in rows:
                target.execute(insert, [cell if isinstance(cell, bytes | None) else str(cell) for cell in row])
        for (sequence,) in target.execute("SELECT sequencename FROM pg_sequences").fetchall():
            target.execute("SELECT setval(%s, 10000)", [sequence])
    (server.home / stored.DATABASE).unlink()
    sql(server, "ANALYZE")
    sampled = (
        "SELECT tablename, attname FROM pg_stats WHERE attname LIKE 'sealed%' OR attname IN ('notes_key', 'email')"
    )
    assert ("memory_memory", "notes_key") in sql(server, sampled)
    keys = [key.encode() for (key,) in sql(server, "SELECT notes_key FROM memory_memory")]

    server.start()
    stored.assert_whole(server, known)
    sql(server, "ANALYZE")
    assert sql(server, sampled) == []
    wait_for(lambda: not sql(server, "SELECT 1 FROM core_pendingrewrite WHERE reason = 3"), pause=0.3)
    statistics = "SELECT pg_relation_filepath(oid) FROM pg_class WHERE relname IN ('pg_statistic', 'pg_toast_2619')"
    files = contents(postgres.data / "base")
    assert not any(key in files[postgres.data / path] for (path,) in sql(server, statistics) for key in keys)
