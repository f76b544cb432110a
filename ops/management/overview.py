"""Writes the list of commands that `remembrancer --help` prints."""

import pkgutil
import textwrap
from importlib import import_module
from pathlib import Path

import django.core
from django.apps import apps
from django.conf import settings


def text() -> str:
    ours: dict[str, str] = {}
    others = set(_commands_in(django.core.__path__[0]))
    for app in apps.get_app_configs():
        if app.name in settings.PRODUCT_APPS:
            ours |= {name: _summary(app.name, name) for name in _commands_in(app.path)}
        else:
            others.update(_commands_in(app.path))
    width = max(map(len, ours))
    return "\n".join(
        [
            "Usage: remembrancer COMMAND [options]\n",
            "Commands:",
            *(f"  {name:{width}}  {summary}" for name, summary in sorted(ours.items())),
            "\nDjango's commands, which running Remembrancer does not need:",
            textwrap.fill(", ".join(sorted(others - ours.keys())), 80, initial_indent="  ", subsequent_indent="  "),
            "\n`remembrancer help COMMAND` shows a command's options.",
        ]
    )


def _commands_in(package: str) -> list[str]:
    modules = pkgutil.iter_modules([str(Path(package, "management", "commands"))])
    return [module.name for module in modules if not module.name.startswith("_")]


def _summary(app: str, command: str) -> str:
    """Return the first sentence of the command's help."""
    return import_module(f"{app}.management.commands.{command}").Command.help.partition(". ")[0].rstrip(".")
