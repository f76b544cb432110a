"""Undoes a change. The rows that it replaced are stored in an encrypted token that only the client holds."""

import base64
import time
from contextlib import suppress
from typing import Any
from uuid import UUID

import orjson
from django.core import serializers

from accounts.actor import Actor
from core.exceptions import Refusal, Unreadable
from memory import records, scope
from memory.change import NoteChange, changing
from memory.models import Note, NoteVersion
from memory.policy import Use
from memory.records import DecryptedNote
from memory.signals import notes_deleting
from memory.validation import CheckedText

SECONDS = 30


def token(change: NoteChange) -> str:
    content = {
        "until": time.time() + SECONDS,
        "before": change.before,
        "after": list(change.after.items()),
        "dropped": change.dropped,
        "tie": str(change.actor.project_id),
    }
    return base64.urlsafe_b64encode(change.memory.cipher.seal(orjson.dumps(content), _purpose(change))).decode()


def undo(actor: Actor, token: str) -> list[DecryptedNote]:
    """Put the notes back as they were, and return the restored ones."""
    with changing(actor) as change:
        change.switches.require(Use.EDIT)
        content = _decrypt_token(change, token)
        after = {UUID(note_id): revision for note_id, revision in content["after"]}
        standing = {note.pk: note for note in change.memory.notes.filter(pk__in=after)}
        if after != {note_id: standing[note_id].revision if note_id in standing else None for note_id in after}:
            raise Refusal("undo_void", "The note has changed since, so this can no longer be undone.")
        rows = [stored.object for stored in serializers.deserialize("python", content["before"])]
        versions = [row for row in rows if isinstance(row, NoteVersion)]
        present = {version.note_id: version for version in versions if version.until is None}
        notes = [row for row in rows if isinstance(row, Note) and _may_restore(change, present[row.pk], after)]
        _signal_deleted_wordings(change, list(standing), versions)
        for note in standing.values():
            change.remove(note)
        if len(notes) > len(standing):
            change.make_room()
        for note in notes:
            change.stamp(note)
        Note.objects.bulk_create(notes)
        NoteVersion.objects.bulk_create([v for v in versions if any(v.note_id == note.pk for note in notes)])
        change.memory.dropped = max(0, change.memory.dropped - content["dropped"])
    return [change.result(note.pk) for note in notes]


def _signal_deleted_wordings(change: NoteChange, touched: list[UUID], returning: list[NoteVersion]) -> None:
    """Undoing a save deletes its wording, so signal that the wording must not be learned again."""
    kept = set()
    for version in returning:
        with suppress(Unreadable):  # An earlier wording may be damaged.
            kept.add(records.decrypt_text(change.memory, version.sealed_text))
    if lost := {wording.text for note_id in touched for wording in change.index.history(note_id)} - kept:
        notes_deleting.send(Note, actor=change.actor, memory=change.memory, texts=sorted(lost))


def _may_restore(change: NoteChange, version: NoteVersion, touched: dict[UUID, Any]) -> bool:
    """Refuse a text that may no longer be stored. Return False if it has been saved again in the meantime."""
    text = records.decrypt_text(change.memory, version.sealed_text)
    repeats = {note.id for note in change.index.repeated(scope.everything(change.memory), version.place, text)}
    if version.note_id in repeats:
        return True
    CheckedText(text, version.kept_anyway).require(change.memory)
    return repeats <= touched.keys()


def _decrypt_token(change: NoteChange, token: str) -> dict[str, Any]:
    try:
        content = orjson.loads(change.memory.cipher.open(base64.urlsafe_b64decode(token), _purpose(change)))
    except (Unreadable, ValueError):
        raise Refusal(
            "undo_void", "This cannot be undone: the token is not yours, or memory was rebuilt or erased."
        ) from None
    if content["tie"] != str(change.actor.project_id):
        change.actor.require_whole_account()
    if content["until"] < time.time():
        raise Refusal("undo_expired", f"Undo works for {SECONDS} seconds, and they have passed.")
    return content


def _purpose(change: NoteChange) -> str:
    return f"undo {change.memory.erasures}"
