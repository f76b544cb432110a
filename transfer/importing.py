"""Imports only add, and store everything or nothing."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from accounts.actor import Actor
from core.exceptions import Refusal
from memory import index_cache, scope
from memory.change import Origin, changing
from memory.models import Memory, Source
from memory.note_index import NoteIndex
from memory.policy import Switches, Use
from memory.scope import Place
from memory.validation import CheckedText, note_text
from projects import actions as project_actions
from projects import queries as projects
from transfer.formats import chatgpt
from transfer.formats.common.entries import ImportEntry, ProjectRef

MAX_PREVIEWED = 10_000  # This is the highest note limit that an owner can set.

Places = dict[ProjectRef | None, Place]


class LineOutcome(StrEnum):
    ADDED = "added"
    SKIPPED = "skipped"
    REFUSED = "refused"


@dataclass(frozen=True)
class PreviewLine:
    """What an import would do with one entry."""

    line: int
    text: str
    fate: LineOutcome
    code: str | None  # This is the refusal's code.
    detail: str
    split: bool
    ticked: bool
    project: str | None  # This is the project's name.
    created_at: datetime | None


@dataclass(frozen=True)
class Preview:
    lines: list[PreviewLine]
    free: int  # The limit leaves room for this many notes.


@dataclass(frozen=True)
class Imported:
    added: int
    skipped: int


def preview(actor: Actor, entries: list[ImportEntry], project: UUID | None = None) -> Preview:
    """Return what an import would do, without storing anything."""
    switches = Switches.of(actor)
    switches.require(Use.IMPORT)
    entries, places = _tidied(entries), _known_places(actor, entries, project)
    if len(entries) > MAX_PREVIEWED:
        raise Refusal("too_many_lines", f"This holds {len(entries):,} notes, and {MAX_PREVIEWED:,} is the most.")
    index = index_cache.of(switches.memory)
    fresh = {entry.line for entry in _split_new_and_repeated(entries, places, index, switches.memory)[0]}

    def judge(entry: ImportEntry) -> PreviewLine:
        fate, code, detail = LineOutcome.ADDED, None, entry.doubtful
        if entry.line not in fresh:
            fate, detail = LineOutcome.SKIPPED, "Already kept, or listed above."
        elif refusal := CheckedText(entry.text).refusal(switches.memory):
            fate, code, detail = LineOutcome.REFUSED, refusal.code, refusal.detail
        ticked, name = fate is LineOutcome.ADDED and not entry.doubtful, entry.section.name if entry.section else None
        return PreviewLine(
            entry.line, entry.text, fate, code, detail, entry.split, ticked, name, entry.fields.get("created_at")
        )

    free = switches.note_limit(actor) - index.count(scope.everything(switches.memory))
    return Preview([judge(entry) for entry in entries], max(free, 0))


def chosen(entries: list[ImportEntry], lines: Collection[int] | None) -> list[ImportEntry]:
    """Return the entries on these lines. With no choice made, return all that are clearly the person's memories."""
    if lines is not None:
        if not (ticked := [entry for entry in entries if entry.line in lines]):
            raise Refusal("empty", "No line is chosen.")
        return ticked
    entries = [entry for entry in entries if entry.doubtful != chatgpt.ASKS_TO_FORGET]
    if any(entry.doubtful not in ("", chatgpt.MAYBE_DELETED) for entry in entries):
        raise Refusal("several_users", "This file holds several users' memories. Preview it, and choose the lines.")
    return entries


def import_notes(
    actor: Actor,
    entries: list[ImportEntry],
    project: UUID | None = None,
    keep_anyway: Collection[str] = (),
    source: Source = Source.IMPORT,
) -> Imported:
    """`keep_anyway` holds the texts whose sensitive topic the person has accepted."""
    switches = Switches.of(actor)
    use = Use.IMPORT if source is Source.IMPORT else Use.SAVE
    switches.require(use)
    entries, places = _tidied(entries), _known_places(actor, entries, project)
    _require_some(entries)

    # The checks are slow, so they run before the lock is taken. Their results are evaluated again under the lock.
    fresh, _ = _split_new_and_repeated(entries, places, index_cache.of(switches.memory), switches.memory)
    _require_fit(len(fresh), switches.note_limit(actor))
    checked = {entry.line: CheckedText(entry.text, entry.text in keep_anyway) for entry in fresh}

    with changing(actor) as change:
        change.switches.require(use)
        fresh, repeated = _split_new_and_repeated(entries, places, change.index, change.memory)
        pairs = [(entry, checked.get(entry.line) or CheckedText(entry.text)) for entry in fresh]
        _require_passing(entries, {entry.text: text.refusal(change.memory) for entry, text in pairs})
        _require_fit(len(fresh), change.free_places())
        for section in dict.fromkeys(entry.section for entry in fresh if entry.section not in places):
            assert section is not None
            places[section] = project_actions.create(actor, section.name, memory_scope=section.memory_scope).pk
        origin = Origin(source)
        change.insert([(change.draft(text, places[e.section], origin, **_fields(e)), text) for e, text in pairs])
        change.renew(repeated)
    return Imported(added=len(fresh), skipped=len(entries) - len(fresh))


def _tidied(entries: list[ImportEntry]) -> list[ImportEntry]:
    return [replace(entry, text=note_text(entry.text)) for entry in entries]


def _fields(entry: ImportEntry) -> dict[str, Any]:
    """Return the note's fields. If the entry has only a creation date, that is also its update date."""
    return ({"updated_at": entry.fields["created_at"]} if "created_at" in entry.fields else {}) | entry.fields


def _known_places(actor: Actor, entries: list[ImportEntry], project_id: UUID | None) -> Places:
    """Map each of the file's sections to the project with its id, or else to one with its name."""
    target = projects.resolve(actor, project_id)
    places: Places = {None: target.pk if target else None}
    sections = list(dict.fromkeys(entry.section for entry in entries if entry.section))
    unclaimed = {str(project.pk): project for project in ([target] if target else projects.visible(actor))}
    for section in sections:
        if section.id in unclaimed:
            places[section] = unclaimed.pop(section.id).pk
    for section in sections:
        namesake = next((key for key, project in unclaimed.items() if project.name == section.name), None)
        if namesake and section not in places:
            places[section] = unclaimed.pop(namesake).pk
    if target and any(section not in places for section in sections):
        raise Refusal("other_projects", "This file holds other projects' notes. Import it into the account instead.")
    return places


def _split_new_and_repeated(
    entries: list[ImportEntry], places: Places, index: NoteIndex, memory: Memory
) -> tuple[list[ImportEntry], list[UUID]]:
    """Return the new entries, and the notes that the other entries repeat exactly."""
    kept = {(wording.place, wording.text): wording.note.id for wording in index.wordings(scope.everything(memory))}
    fresh: dict[tuple[Place | ProjectRef, str], ImportEntry] = {}
    repeated = []
    for entry in entries:
        place, text = places.get(entry.section, entry.section), entry.text
        if not isinstance(place, ProjectRef) and (place, text) in kept:
            repeated.append(kept[place, text])
        else:
            fresh.setdefault((place, text), entry)
    return list(fresh.values()), repeated


def _require_some(entries: list[ImportEntry]) -> None:
    if not entries:
        raise Refusal("empty", "There is no text to make notes of.")


def _require_passing(entries: list[ImportEntry], refusals: dict[str, Refusal | None]) -> None:
    failing = [{"line": e.line, **refusal.as_dict()} for e in entries if (refusal := refusals.get(e.text))]
    if failing:
        count = "1 line was" if len(failing) == 1 else f"{len(failing):,} lines were"
        raise Refusal(failing[0]["code"], f"Nothing was stored, because {count} refused.", lines=failing)


def _require_fit(count: int, free: int) -> None:
    if count > max(free, 0):
        raise Refusal(
            "limit_reached",
            f"Nothing was stored: this would add {count:,}, and the limit on notes leaves room for {max(free, 0):,}.",
            lines=[],
        )
