from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

import httpx2
from django.db import transaction

from accounts.actor import Actor
from console.actions import log, require_owner
from core import secure_delete
from core.exceptions import NotFound, Refusal
from providers import catalogue, refresh
from providers.catalogue import ConnectedModel
from providers.discovery import ModelInfo
from providers.models import Connection

MAX_CONNECTIONS = 50


def listing(actor: Actor) -> list[Connection]:
    require_owner(actor)
    return list(Connection.objects.order_by("created_at"))


def find(actor: Actor, connection_id: UUID) -> Connection:
    require_owner(actor)
    connection = Connection.objects.filter(pk=connection_id).first()
    if connection is None:
        raise NotFound("connection")
    return connection


def try_out(actor: Actor, connection_id: UUID | None, **values: Any) -> Connection:
    """The connection as it would be with these values, after asking its server. Nothing is stored."""
    require_owner(actor)
    connection = find(actor, connection_id) if connection_id else Connection()
    if "base_url" in values:
        values["base_url"] = _address(values["base_url"])
        if urlsplit(values["base_url"])[:2] != urlsplit(connection.base_url)[:2]:
            # What was said of one server does not hold for another, and its key must not go there.
            connection.api_key, connection.location, connection.offers = "", Connection.Location.OUTSIDE, []
    key = values.get("api_key", "")
    if not (key.isascii() and key.isprintable()):
        raise Refusal("invalid", "The key holds characters that no key has. Copy it again.")
    for name, value in values.items():
        setattr(connection, name, value)
    refresh.ask(connection)
    if connection.fault and not urlsplit(connection.base_url).path:
        with_version = try_out(actor, connection_id, **values | {"base_url": f"{connection.base_url}/v1"})
        return with_version if not with_version.fault or not connection_id else connection
    return connection


def save(actor: Actor, connection_id: UUID | None, **values: Any) -> Connection:
    """A server that does not answer is stored all the same, with its `fault`, and is asked again later."""
    connection = try_out(actor, connection_id, **values)
    with transaction.atomic():
        if not connection_id and Connection.objects.count() >= MAX_CONNECTIONS:
            raise Refusal("limit_reached", f"An installation can have {MAX_CONNECTIONS} connections at most.")
        connection.save()
        secure_delete.schedule(Connection)  # any earlier key
        refresh.announce_change()
        verb = "Changed the connection" if connection_id else "Connected"
        log(actor, f"{verb} {connection} at {connection.base_url}, as {connection.location}")
    return connection


def check(actor: Actor, connection_id: UUID) -> Connection:
    refresh.check(connection := find(actor, connection_id))
    return connection


@transaction.atomic
def delete(actor: Actor, connection_id: UUID) -> None:
    connection = find(actor, connection_id)
    secure_delete.delete(connection)
    refresh.announce_change()
    log(actor, f"Removed the connection {connection}")


def describe(connection: Connection) -> dict[str, Any]:
    shown = ["id", "name", "base_url", "location", "context_window", "fault", "checked_at"]
    models = [
        catalogue.describe(ConnectedModel(offer["name"], ModelInfo(**offer), connection)) for offer in connection.offers
    ]
    return {name: getattr(connection, name) for name in shown} | {"has_key": bool(connection.api_key), "models": models}


def _address(typed: str) -> str:
    address = typed.strip().rstrip("/").removesuffix("/chat/completions").removesuffix("/models")
    try:
        url = httpx2.URL(address)
        is_sound = url.scheme in ("http", "https") and url.host and (urlsplit(address).port or True)
    except (httpx2.InvalidURL, ValueError):
        is_sound = False
    if not is_sound or any(mark in address for mark in "@?# "):
        raise Refusal("invalid", "The address must look like http://localhost:11434/v1, with no key or query in it.")
    with suppress(ValueError):
        if ip_address(url.host).is_link_local:
            raise Refusal("invalid", "A link-local address belongs to the machine's hosting, not to a model server.")
    return address
