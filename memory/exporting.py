"""A person's notes as files. docs/formats.md describes each."""

from typing import Any
from uuid import UUID

from accounts.actor import Actor
from accounts.api.formats import write_json
from memory import files, indexes, preferences, queries
from memory.records import OpenNote
from memory.text import layouts, lines
from memory.text.layouts import Section
from projects import queries as projects

EXPORTED = ["text", "kind", "pinned", "project", "edited", "created_at", "updated_at"]


def as_text(actor: Actor, project_id: UUID | None) -> str:
    project = projects.resolve(actor, project_id)
    place = project.pk if project else None
    return lines.write([note.text for note in _approved(actor) if note.project == place])


def as_markdown(actor: Actor) -> str:
    sections = {p.pk: Section(p.name, str(p.pk), p.memory_scope) for p in projects.by_name(actor)}
    grouped: dict[Section | None, list[str]] = {None: [], **{section: [] for section in sections.values()}}
    for note in _approved(actor):
        grouped[sections[note.project] if note.project else None].append(note.text)
    return layouts.write_markdown({section: texts for section, texts in grouped.items() if texts})


def as_json(actor: Actor) -> bytes:
    data = {
        "format": files.JSON_FORMAT,
        "version": files.JSON_VERSION,
        "projects": [{"id": p.pk, "name": p.name, "memory_scope": p.memory_scope} for p in projects.by_name(actor)],
        "notes": [{name: getattr(note, name) for name in EXPORTED} for note in _approved(actor)],
    }
    return write_json(data, indented=True)


def for_account(actor: Actor) -> dict[str, Any]:
    """The memory's part of the account export: settings, and each note with all that is known about it."""
    memory = queries.memory_of(actor)
    index = indexes.of(memory)
    notes = [
        {
            "note": note,
            "last_written_at": note.written_at,
            "wordings": [{"text": w.text, "created_at": w.created_at} for w in index.history(note.id)],
        }
        for note in queries.with_uses(memory, _oldest_first(actor))
    ]
    return {"settings": preferences.read(actor), "notes": notes}


def _approved(actor: Actor) -> list[OpenNote]:
    """Without an agent's instructions that still wait, which importing the file would approve unseen."""
    return [note for note in _oldest_first(actor) if not note.awaiting]


def _oldest_first(actor: Actor) -> list[OpenNote]:
    return queries.listing(actor, queries.memory_of(actor))[::-1]
