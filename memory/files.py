"""Recognises a pasted text or an uploaded file, and finds the entries in it."""

from typing import Any

from charset_normalizer import from_bytes
from rest_framework import serializers

from accounts.api.errors import faults
from accounts.api.fields import Choice, Flag, Moment, Text
from accounts.api.formats import read_json
from accounts.errors import Refusal
from memory.models import Kind
from memory.text import layouts, lines
from memory.text.layouts import Entry, Section
from projects.models import Project

JSON_FORMAT = "remembrancer"
JSON_VERSION = 1
MAX_PASTED_LINES = 200
MAX_FILE_LINES = 50_000
# What Notepad and Word write: Unicode, or the Windows code page of the languages that the checks know.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "cp932", "gbk"]


class ExportedNote(serializers.Serializer):
    text = Text(allow_blank=True)
    project = Text(required=False, allow_null=True)
    kind = Choice(Kind.values, required=False)
    pinned = Flag(required=False)
    edited = Flag(required=False)
    created_at = Moment(required=False)
    updated_at = Moment(required=False)


class ExportedProject(serializers.Serializer):
    id = Text()
    name = Text()
    memory_scope = Choice(Project.MemoryScope.values, required=False)


class Export(serializers.Serializer):
    projects = serializers.ListField(child=ExportedProject(), max_length=MAX_FILE_LINES, default=list)
    notes = serializers.ListField(child=ExportedNote(), max_length=MAX_FILE_LINES)


def read_pasted(text: str) -> list[Entry]:
    """Pasted lines all go to the place where they were pasted."""
    count = sum(1 for line in lines.split(text) if line.strip())
    entries = _read_text(text, markdown=False) if count <= 3 * MAX_PASTED_LINES else None
    if entries is None or len(entries) > MAX_PASTED_LINES:
        raise Refusal(
            "too_many_lines",
            f"Paste {MAX_PASTED_LINES} lines at most, or import them as a file. This has {count:,}.",
        )
    return [Entry(entry.line, entry.text, fields=entry.fields) for entry in entries]


def read_file(name: str, content: bytes) -> list[Entry]:
    decoded = from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    text = str(decoded)
    if decoded is None or "\x00" in text or content.startswith((b"{\\rtf", b"%PDF")):
        raise Refusal("not_text", "This is not a text file. Save it as plain text (UTF-8), Markdown or JSON.")
    if name.lower().endswith(".json") or _is_json_export(text):
        return _read_json(text)
    if len(lines.split(text)) > MAX_FILE_LINES:
        raise Refusal("too_many_lines", f"A file can have {MAX_FILE_LINES:,} lines at most.")
    return _read_text(text, markdown=name.lower().endswith((".md", ".markdown")))


def _read_text(text: str, markdown: bool) -> list[Entry]:
    if _is_json_export(text):
        return _read_json(text)
    return layouts.read_markdown(text) if markdown or layouts.is_markdown_export(text) else layouts.read_plain(text)


def _is_json_export(text: str) -> bool:
    return text.lstrip().startswith("{") and f'"{JSON_FORMAT}"' in text and '"notes"' in text


def _read_json(text: str) -> list[Entry]:
    """An entry's line is its number among the file's notes."""
    data: Any = read_json(text)
    if not isinstance(data, dict) or data.get("format") != JSON_FORMAT:
        raise Refusal("unknown_layout", "This JSON file is not an export from Remembrancer.")
    if data.get("version") != JSON_VERSION:
        raise Refusal("unknown_layout", "This export is from a newer Remembrancer. Upgrade this one first.")
    try:
        export = Export().run_validation(data)
    except serializers.ValidationError as error:
        raise Refusal("invalid", f"This export is damaged. {faults(error)}") from None
    sections = {project["id"]: Section(**project) for project in export["projects"]}
    entries = []
    for number, note in enumerate(export["notes"], 1):
        text, project = note.pop("text"), note.pop("project", None)
        if project and project not in sections:
            raise Refusal("invalid", f"This export is damaged. Note {number} is in a project that it does not list.")
        entries.append(Entry(number, text, sections.get(project), note))
    return entries
