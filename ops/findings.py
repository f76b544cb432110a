"""Defines the results that the checks of an installation return."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    """A check reports one of these for each thing that it has looked at."""

    level: Severity
    text: str
    fix: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.fix}".strip()


@dataclass(frozen=True)
class Damage:
    """A stored value cannot be read. Without a `repair`, only a backup can help."""

    what: str
    repair: Callable[[], Any] | None = None
    outcome: str = "Repaired"  # The report of the repair starts with this word.
