"""Reads and changes rows without Django's converters, which raise an error on a damaged value or hide it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import UUID

from django.db import connection, models

from core.sql import query

STORED_UUID = re.compile("[0-9a-f]{32}")

# A guess at a value of one of these rows could grant access, so the row is removed.
CREDENTIALS = {"accounts.token", "accounts.invitation", "sessions.session", "mfa.authenticator"}

# The right value of each of these fields follows from other rows. A default would hide the note or move it.
_OF_NOTE = "SELECT {} FROM memory_note WHERE id = damaged.note_id"
_OF_VERSIONS = "SELECT {} FROM memory_noteversion WHERE note_id = damaged.id"
_OF_KEYRING = "SELECT app_key_number FROM accounts_keyring WHERE person_id = damaged.person_id"
DERIVED = {
    "memory.Memory.revision": "SELECT coalesce(max(revision), 0) + 1 FROM memory_note"
    " WHERE memory_id = damaged.person_id",
    "memory.Note.revision": _OF_VERSIONS.format("coalesce(max(since), 1)"),
    "memory.Note.sequence": _OF_VERSIONS.format("coalesce(min(since), 1)"),
    "memory.Note.project": _OF_VERSIONS.format("place") + " AND until IS NULL",
    "memory.NoteVersion.note": "SELECT CASE count(*) WHEN 1 THEN max(id) END FROM memory_note"
    " WHERE id NOT IN (SELECT note_id FROM memory_noteversion)",
    "memory.NoteVersion.place": _OF_NOTE.format("project_id"),
    "memory.NoteVersion.since": _OF_NOTE.format("coalesce(damaged.until - 1, revision)"),
    "memory.NoteVersion.until": "SELECT min(since) FROM memory_noteversion"
    " WHERE note_id = damaged.note_id AND since > damaged.since",
    "accounts.Keyring.app_key_number": "SELECT coalesce(max(app_key_number), 1) FROM chats_message"
    " WHERE person_id = damaged.person_id",
    "chats.Chat.app_key_number": _OF_KEYRING + " AND damaged.client = 'import'",
    "chats.Message.app_key_number": _OF_KEYRING
    + " AND (SELECT client FROM chats_chat WHERE id = damaged.chat_id) != 'page'",
    "chats.Message.person": "SELECT person_id FROM chats_chat WHERE id = damaged.chat_id",
}


def read(model: type[models.Model], columns: list[str], where: str = "TRUE") -> Iterator[tuple]:
    """Yield each row's address, its primary key, and the values of these SQL expressions."""
    selected = ", ".join([_address(model), raw(model._meta.pk), *columns])
    source = "NOT INDEXED" if connection.vendor == "sqlite" else ""  # An index may still hold the undamaged value.
    with connection.cursor() as cursor:
        with _any_text():
            cursor.execute(f'SELECT {selected} FROM "{model._meta.db_table}" AS damaged {source} WHERE {where}')
        while True:
            with _any_text():
                rows = cursor.fetchmany(1000)
            if not rows:
                return
            yield from rows


def raw(field: models.Field) -> str:
    """Return the SQL that selects a column without conversion. Of a blob it selects only the type."""
    column = f'"{field.column}"'
    if connection.vendor == "postgresql":
        return f"{column}::text"
    if isinstance(field, models.BinaryField):
        return f"CASE typeof({column}) WHEN 'blob' THEN x'' ELSE {column} END"
    return f"+{column}"


def update(field: models.Field, address: Any, value: Any) -> None:
    table = field.model._meta.db_table
    query(f'UPDATE "{table}" SET "{field.column}" = %s WHERE {_address(field.model)} = %s', value, address)


def delete(model: type[models.Model], address: Any) -> None:
    query(f'DELETE FROM "{model._meta.db_table}" WHERE {_address(model)} = %s', address)


def derive(field: models.Field, address: int) -> Any:
    """Return the value that other rows imply for a field in DERIVED."""
    [(_, _, value)] = read(field.model, [f"({DERIVED[str(field)]})"], f"rowid = {address}")
    return value


def is_uuid(value: Any) -> bool:
    return isinstance(value, str) and bool(STORED_UUID.fullmatch(value))


def describe(model: type[models.Model], pk: Any) -> str:
    """Name a row. A primary key of text, such as a session's, may be a secret and is left out."""
    if isinstance(model._meta.pk, models.CharField):
        return f"a {model._meta.verbose_name}"
    if model._meta.label_lower == "mfa.authenticator":  # Its removal matters to someone, who has to be told.
        [(_, _, email)] = read(model, ["(SELECT email FROM accounts_person WHERE id = damaged.user_id)"], f"id = {pk}")
        return f"two-factor device {pk} of {_printable(email)}"
    shown = UUID(pk) if is_uuid(pk) else _printable(pk)
    return f"{model._meta.verbose_name} {shown}"


def _printable(value: Any) -> str:
    return ascii(value).strip("'")[:100]


def _address(model: type[models.Model]) -> str:
    """On SQLite the primary key itself may be damaged."""
    return "rowid" if connection.vendor == "sqlite" else f'"{model._meta.pk.column}"'


@contextmanager
def _any_text() -> Iterator[None]:
    """Let SQLite return text that is not UTF-8. Its bad bytes become surrogates."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.connection.text_factory = partial(bytes.decode, errors="surrogateescape")
    try:
        yield
    finally:
        connection.connection.text_factory = str
