"""Builds the rows of the note list in Python, because a template takes several times as long."""

from collections.abc import Callable
from typing import TypedDict
from uuid import UUID

from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from memory.models import Source
from memory.records import DecryptedNote


class Row(TypedDict):
    id: str
    url: str
    text: str
    kind: str
    pinned: bool
    awaiting: bool
    is_new: bool
    project: str  # This is the project's name.
    details: SafeString
    contradicts: DecryptedNote | None


def rows_for(
    notes: list[DecryptedNote],
    project_names: dict[UUID, str],
    last_visit: float,
    find: Callable[[UUID], DecryptedNote | None],
) -> list[Row]:
    notes_url, zone = reverse("memory:add"), timezone.get_current_timezone()

    def row(note: DecryptedNote) -> Row:
        # Pinning or moving a note does not change this date.
        saved_at = min(note.updated_at, note.written_at).astimezone(zone)
        details = [f"{saved_at.day} {saved_at:%b %Y}", _source(note)]
        if note.confidence is not None:
            details += [f"{note.confidence:.0%} sure", f"used {note.uses} time{pluralize(note.uses)}"]
        if note.edited:
            details.append("Edited by you")
        return Row(
            id=SafeString(note.id),
            url=SafeString(f"{notes_url}{note.id}/"),
            text=note.text,
            kind=note.kind,
            pinned=note.pinned,
            awaiting=note.awaiting,
            is_new=note.learned and saved_at.timestamp() > last_visit,
            project=project_names.get(note.project, "") if note.project else "",
            details=SafeString(" · ".join(details)),
            contradicts=find(note.contradicts) if note.contradicts else None,
        )

    return [row(note) for note in notes]


def _source(note: DecryptedNote) -> str:
    """Return the note's source as HTML."""
    if note.source != Source.CHAT:
        return f"From {escape(note.app) or ('an import' if note.source == Source.IMPORT else 'the Memory page')}"
    chat = "a deleted chat"
    if note.chat:
        url = reverse("chat", args=[note.chat]) + (f"#message-{note.message}" if note.message else "")
        chat = format_html('<a href="{}">a chat</a>', url)
    return format_html("{} {}{}", "Learned from" if note.learned else "From", chat, note.app and f" in {note.app}")
