"""Reads Remembrancer's JSON export."""

from typing import Any

from django.utils import timezone
from rest_framework import serializers

from core.api.exception_handler import faults
from core.api.fields import StrictBooleanField, StrictCharField, StrictChoiceField, StrictDateTimeField
from core.exceptions import Refusal
from memory.models import Kind
from projects.models import Project
from transfer.formats.common.decoding import MAX_FILE_LINES
from transfer.formats.common.entries import ImportEntry, ProjectRef

JSON_FORMAT = "remembrancer"
JSON_VERSION = 1


class ExportedNoteSerializer(serializers.Serializer):
    text = StrictCharField(allow_blank=True)
    project = StrictCharField(required=False, allow_null=True)
    kind = StrictChoiceField(Kind.values, required=False)
    pinned = StrictBooleanField(required=False)
    edited = StrictBooleanField(required=False)
    created_at = StrictDateTimeField(required=False)
    updated_at = StrictDateTimeField(required=False)


class ExportedProjectSerializer(serializers.Serializer):
    id = StrictCharField()
    name = StrictCharField()
    memory_scope = StrictChoiceField(Project.MemoryScope.values, required=False)


class JSONExportSerializer(serializers.Serializer):
    projects = serializers.ListField(child=ExportedProjectSerializer(), max_length=MAX_FILE_LINES, default=list)
    notes = serializers.ListField(child=ExportedNoteSerializer(), max_length=MAX_FILE_LINES)


def is_export(data: Any) -> bool:
    return isinstance(data, dict) and (data.get("format") == JSON_FORMAT or _is_account_export(data))


def _is_account_export(data: dict[str, Any]) -> bool:
    return "account" in data and isinstance(data.get("memory"), dict) and isinstance(data["memory"].get("notes"), list)


def read(data: dict[str, Any]) -> list[ImportEntry]:
    """An entry's line is its number among the file's notes."""
    if _is_account_export(data):
        notes = [item.get("note") if isinstance(item, dict) else item for item in data["memory"]["notes"]]
        approved = [note for note in notes if not (isinstance(note, dict) and note.get("awaiting"))]
        data = {"version": JSON_VERSION, "projects": data.get("projects", []), "notes": approved}
    if data.get("version") != JSON_VERSION:
        raise Refusal("unknown_layout", "This export is from a newer Remembrancer. Upgrade this one first.")
    try:
        export = JSONExportSerializer().run_validation(data)
    except serializers.ValidationError as error:
        raise Refusal("invalid", f"This export is damaged. {faults(error)}") from None
    sections = {project["id"]: ProjectRef(**project) for project in export["projects"]}
    entries = []
    for number, note in enumerate(export["notes"], 1):
        text, project = note.pop("text"), note.pop("project", None)
        if project and project not in sections:
            raise Refusal("invalid", f"This export is damaged. Note {number} is in a project that it does not list.")
        note |= {name: min(note[name], timezone.now()) for name in ("created_at", "updated_at") if name in note}
        entries.append(ImportEntry(number, text, sections.get(project), note))
    return entries
