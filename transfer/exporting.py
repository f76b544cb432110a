"""A person's notes as files. docs/formats.md describes each."""

from uuid import UUID

from accounts.actor import Actor
from core.json import write_json
from memory.queries import oldest_first
from memory.records import DecryptedNote
from projects import queries as projects
from transfer.formats import json_export, markdown_export, plain_text
from transfer.formats.common.entries import ProjectRef

EXPORTED = ["text", "kind", "pinned", "project", "edited", "created_at", "updated_at"]


def as_text(actor: Actor, project_id: UUID | None) -> str:
    project = projects.resolve(actor, project_id)
    place = project.pk if project else None
    return plain_text.write([note.text for note in _approved(actor) if note.project == place])


def as_markdown(actor: Actor) -> str:
    sections = {p.pk: ProjectRef(p.name, str(p.pk), p.memory_scope) for p in projects.by_name(actor)}
    grouped: dict[ProjectRef | None, list[str]] = {None: [], **{section: [] for section in sections.values()}}
    for note in _approved(actor):
        grouped[sections[note.project] if note.project else None].append(note.text)
    return markdown_export.write_markdown({section: texts for section, texts in grouped.items() if texts})


def as_json(actor: Actor) -> bytes:
    data = {
        "format": json_export.JSON_FORMAT,
        "version": json_export.JSON_VERSION,
        "projects": [{"id": p.pk, "name": p.name, "memory_scope": p.memory_scope} for p in projects.by_name(actor)],
        "notes": [{name: getattr(note, name) for name in EXPORTED} for note in _approved(actor)],
    }
    return write_json(data, indented=True)


def _approved(actor: Actor) -> list[DecryptedNote]:
    """Return the notes without agents' unapproved instructions, which importing the file would approve unseen."""
    return [note for note in oldest_first(actor) if not note.awaiting]
