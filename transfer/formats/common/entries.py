"""The types that the readers of notes return."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class ProjectRef:
    """A project as a file names it. It may not exist in this account."""

    name: str
    id: str = ""
    memory_scope: str = "account"


@dataclass
class ImportEntry:
    """A text from a file that may become a note."""

    line: int
    text: str
    section: ProjectRef | None = None
    fields: dict[str, Any] = field(default_factory=dict)  # the kind, pin and dates, if the format keeps them
    split: bool = False  # true if this is one of several notes that a long entry was cut into
    doubtful: str = ""  # tells the person why they may not want it


@dataclass
class MemoryRecord:
    """A memory from another assistant's JSON, before it is numbered and cut to the length of a note."""

    entry: ImportEntry
    is_markdown: bool = False
    user: str = ""
