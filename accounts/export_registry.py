"""Lists what is stored about a person. Each app registers its part, so that the account export is complete."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Model

from accounts.actor import Actor


@dataclass(frozen=True)
class ExportSection:
    models: list[type[Model]]
    export: Callable[[Actor], Any]


SECTIONS: dict[str, ExportSection] = {}


def register(section: str, models: list[type[Model]], export: Callable[[Actor], Any]) -> None:
    """Each of the models must also be deleted along with its person."""
    SECTIONS[section] = ExportSection(models, export)


def export(actor: Actor) -> dict[str, Any]:
    actor.require_whole_account()
    return {section: holding.export(actor) for section, holding in SECTIONS.items()}
