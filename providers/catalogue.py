"""Which models there are, where each runs and how large its window is."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from uuid import UUID

from accounts.models import Installation
from core.damaged_rows import readable
from language.packing import SMALLEST_WINDOW
from memory.policy import LOCAL, LanguageModel
from providers.client import ProviderError
from providers.discovery import ModelInfo, is_cloud_name
from providers.models import Connection


@dataclass(frozen=True)
class ConnectedModel:
    # This is the server's name for the model, prefixed with the connection's name if another connection has taken it.
    name: str
    offer: ModelInfo
    connection: Connection

    @property
    def window(self) -> int | None:
        return self.connection.context_window or self.offer.window

    @property
    def model(self) -> LanguageModel:
        local = self.connection.location == Connection.Location.LOCAL and not self.offer.remote
        return LanguageModel(
            self.name, self.window or SMALLEST_WINDOW, local, True, LOCAL if local else self.connection.destination
        )


def served(installation: Installation) -> dict[str, ConnectedModel]:
    return _served(installation.catalogue)


def connections(installation: Installation) -> list[Connection]:
    return _connections(installation.catalogue)


def find(installation: Installation, name: str) -> ConnectedModel | None:
    found = served(installation)
    return found.get(name) or found.get(f"{name}:latest")


def unlisted(installation: Installation, name: str) -> ConnectedModel:
    """With a single server, pass on any name, since it may serve models that it does not list.

    Those count as outside.
    """
    known = connections(installation)
    if len(known) == 1:
        return ConnectedModel(name, ModelInfo(name, remote=True), known[0])
    detail = (
        "No connected server offers this model."
        if known
        else "No model is connected yet. An owner can connect one in the console."
    )
    raise ProviderError("model_not_found", detail, 404)


def describe(each: ConnectedModel) -> dict[str, Any]:
    location = Connection.Location.LOCAL if each.model.local else Connection.Location.OUTSIDE
    return {"name": each.name, "context_window": each.window, "location": location, "connection": each.connection.name}


def identify(
    installation: Installation, name: str, context_window: int | None = None, location: str | None = None
) -> LanguageModel:
    """Describe a model that a caller names and calls itself. If the owner connected that name, their location wins."""
    found = served(installation)
    namesakes = [found[name]] if name in found else []
    namesakes += [each for each in found.values() if each.offer.name in (name, f"{name}:latest")]
    if context_window is None:
        context_window = namesakes[0].model.window if namesakes else SMALLEST_WINDOW
    if namesakes:
        least_trusted = min((each.model for each in namesakes), key=lambda model: model.local)
        return replace(least_trusted, name=name, window=context_window)
    return LanguageModel(name, context_window, location == Connection.Location.LOCAL and not is_cloud_name(name))


@lru_cache(1)
def _connections(version: UUID) -> list[Connection]:
    return readable(Connection.objects.order_by("created_at"))


@lru_cache(1)
def _served(version: UUID) -> dict[str, ConnectedModel]:
    found: dict[str, ConnectedModel] = {}
    for connection in _connections(version):
        for offer in _offers(connection):
            name = f"{connection.name}/{offer.name}" if offer.name in found else offer.name
            found.setdefault(name, ConnectedModel(name, offer, connection))
    return found


def _offers(connection: Connection) -> list[ModelInfo]:
    """Return the stored models, or an empty list if they are damaged. The connection's next check stores them again."""
    try:
        return [ModelInfo(**fields) for fields in connection.offers]
    except TypeError:
        return []
