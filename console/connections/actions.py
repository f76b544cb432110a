from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

import httpx2
from django.db import transaction

from accounts.actor import Actor
from console.actions import lock_as_owner, log, require_owner
from core import secure_delete
from core.exceptions import NotFound, Refusal
from core.fields import UnreadableCredential
from providers import catalogue, refresh
from providers.catalogue import ConnectedModel
from providers.discovery import ModelInfo
from providers.models import Connection

MAX_CONNECTIONS = 50


@dataclass(frozen=True)
class SeenServer:
    """The server as the owner saw it when they sent a change. Someone else may have changed the stored row since."""

    base_url: str
    ticked_as_local: bool = False


def listing(actor: Actor) -> list[Connection]:
    require_owner(actor)
    return list(Connection.objects.order_by("created_at"))


def find(actor: Actor, connection_id: UUID, for_update: bool = False) -> Connection:
    require_owner(actor)
    rows = Connection.objects.select_for_update() if for_update else Connection.objects.all()
    connection = rows.filter(pk=connection_id).first()
    if connection is None:
        raise NotFound("connection")
    return connection


def try_out(actor: Actor, connection_id: UUID | None, seen: SeenServer | None = None, **values: Any) -> Connection:
    """Ask the server for its models, and return the connection as it would be with these values. Nothing is stored."""
    require_owner(actor)
    return _discover(find(actor, connection_id) if connection_id else Connection(), seen, values)


def save(actor: Actor, connection_id: UUID | None, seen: SeenServer | None = None, **values: Any) -> Connection:
    """Store these values and no others. A server that does not answer is stored with its `fault`, and asked later."""
    require_owner(actor)
    before = find(actor, connection_id) if connection_id else Connection()
    seen = seen or SeenServer(before.base_url)
    tried = _discover(before, seen, values)
    with transaction.atomic():
        # The server may have taken seconds to answer, so the row is read again. It is locked before the installation's
        # row, as in `refresh.check`, to avoid a deadlock.
        connection = find(actor, connection_id, for_update=True) if connection_id else Connection()
        lock_as_owner(actor)
        if not connection_id and Connection.objects.count() >= MAX_CONNECTIONS:
            raise Refusal("limit_reached", f"An installation can have {MAX_CONNECTIONS} connections at most.")
        if "base_url" in values or connection.base_url == before.base_url:
            values["base_url"] = tried.base_url  # It may have gained /v1.
        connection = _edited(connection, seen, values)
        if _address_and_key(connection) == _address_and_key(tried):
            connection.offers, connection.fault, connection.checked_at = tried.offers, tried.fault, tried.checked_at
        connection.save()
        secure_delete.schedule(Connection)  # The table's file may still hold an earlier key.
        refresh.announce_change()
        verb = "Changed the connection" if connection_id else "Connected"
        log(actor, f"{verb} {connection} at {connection.base_url}, as {connection.location}")
    return connection


def check(actor: Actor, connection_id: UUID) -> Connection:
    refresh.check(connection := find(actor, connection_id))
    return connection


@transaction.atomic
def delete(actor: Actor, connection_id: UUID) -> None:
    connection = find(actor, connection_id, for_update=True)
    lock_as_owner(actor)
    secure_delete.delete(connection)
    refresh.announce_change()
    log(actor, f"Removed the connection {connection}")


def describe(connection: Connection) -> dict[str, Any]:
    shown = ["id", "name", "base_url", "location", "context_window", "fault", "checked_at"]
    models = [
        catalogue.describe(ConnectedModel(offer["name"], ModelInfo(**offer), connection)) for offer in connection.offers
    ]
    return {name: getattr(connection, name) for name in shown} | {"has_key": bool(connection.api_key), "models": models}


def _discover(stored: Connection, seen: SeenServer | None, values: dict[str, Any]) -> Connection:
    """Ask the server for its models. If an address with no path fails, try it with /v1."""
    connection = _edited(stored, seen or SeenServer(stored.base_url), values)
    refresh.ask(connection)
    if connection.fault and not urlsplit(connection.base_url).path:
        with_version = _discover(stored, seen, values | {"base_url": f"{connection.base_url}/v1"})
        is_new = not stored.base_url
        return with_version if is_new or not with_version.fault else connection
    return connection


def _edited(stored: Connection, seen: SeenServer, values: dict[str, Any]) -> Connection:
    """Return a copy with these values. A key or a local mark that was meant for one server never passes to another."""
    connection = copy(stored)
    if "base_url" in values:
        values = values | {"base_url": _clean_address(values["base_url"])}
        if not _same_server(values["base_url"], stored.base_url):
            connection.api_key, connection.offers = "", []
            if not seen.ticked_as_local:
                connection.location = Connection.Location.OUTSIDE
    elif not _same_server(seen.base_url, stored.base_url) and _grants_trust(values):
        raise Refusal("conflict", "This connection now has another address. Nothing was changed. Reload and try again.")
    key = values.get("api_key", "")
    if not (key.isascii() and key.isprintable()):
        raise Refusal("invalid", "The key holds characters that no key has. Copy it again.")
    for name, value in values.items():
        setattr(connection, name, value)
    return connection


def _address_and_key(connection: Connection) -> tuple[str, str | None]:
    """A damaged key loads as a different random text each time, so it is left out."""
    return connection.base_url, None if isinstance(connection.api_key, UnreadableCredential) else connection.api_key


def _grants_trust(values: dict[str, Any]) -> bool:
    return bool(values.get("api_key")) or values.get("location") == Connection.Location.LOCAL


def _same_server(url: str, other_url: str) -> bool:
    return urlsplit(url)[:2] == urlsplit(other_url)[:2]


def _clean_address(typed: str) -> str:
    address = typed.strip().rstrip("/").removesuffix("/chat/completions").removesuffix("/models")
    try:
        url = httpx2.URL(address)
        is_valid = url.scheme in ("http", "https") and url.host and (urlsplit(address).port or True)
    except (httpx2.InvalidURL, ValueError):
        is_valid = False
    if not is_valid or any(mark in address for mark in "@?# "):
        raise Refusal("invalid", "The address must look like http://localhost:11434/v1, with no key or query in it.")
    with suppress(ValueError):
        if ip_address(url.host).is_link_local:
            raise Refusal("invalid", "A link-local address belongs to the machine's hosting, not to a model server.")
    return address
