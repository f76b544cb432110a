"""The page itself, a project's block, and the list of notes in both."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actor import Actor
from accounts.decorators import page
from core.exceptions import STORAGE_FAILURES
from core.views import cleaned
from memory import index_cache, preferences, queries, scope
from memory.forms import ACCOUNT, FilterForm, NoteForm
from memory.models import Kind
from memory.policy import Switches
from memory.records import DecryptedNote
from memory.views.rows import Row, rows_for
from memory.views.switches import switches_context
from projects import queries as projects
from projects.models import Project

GROUP_SIZE = 20
HEADINGS = {
    Kind.INSTRUCTION: "Instructions",
    Kind.FACT: "Facts",
    Kind.PREFERENCE: "Preferences",
    Kind.CONTEXT: "Context",
    Kind.OTHER: "Other",
}
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Group:
    kind: str
    heading: str
    count: int
    rows: list[Row]
    room: int  # The group shows this many rows at most.


@page("GET", for_guests="memory/guest.html")
def memory_page(request: HttpRequest, actor: Actor) -> HttpResponse:
    try:
        if "forget" in request.GET:
            return render(request, "memory/forget.html", {"to_forget": _to_forget(actor, request.GET["forget"])})
        switches = Switches.of(actor)
        context = _panel(actor, switches, None) | switches_context(actor, switches)
    except STORAGE_FAILURES:
        return _unreadable(request, "memory/page.html")
    preferences.record_visit(actor)
    return render(request, "memory/page.html", context)


@page("GET")
def project_block(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    project = projects.get(actor, id)
    try:
        return render(request, "memory/project_block.html", _panel(actor, Switches.of(actor), project))
    except STORAGE_FAILURES:
        return _unreadable(request, "memory/unreadable.html")


@page("POST")  # POST keeps the search words out of URLs.
def note_list(request: HttpRequest, actor: Actor) -> HttpResponse:
    wanted = cleaned(FilterForm(request.POST))
    try:
        return render(request, "memory/list.html", _listing(actor, Switches.of(actor), projects.by_name(actor), wanted))
    except STORAGE_FAILURES:
        return _unreadable(request, "memory/unreadable.html")


def _to_forget(actor: Actor, ids: str) -> list[DecryptedNote]:
    """Return those of the notes that the person still has, in the order given."""
    notes = {str(note.id): note for note in queries.listing(actor, queries.memory_of(actor))}
    return [notes[id] for id in dict.fromkeys(ids.split(",")) if id in notes]


def _unreadable(request: HttpRequest, template: str) -> HttpResponse:
    log.exception("Memory could not be loaded for its page.")
    return render(request, template, {"unreadable": True})


def _panel(actor: Actor, switches: Switches, project: Project | None) -> dict[str, Any]:
    everyone = projects.by_name(actor)
    place = {"project": project.pk if project else None}
    wanted = {"place": str(project.pk), "in_project": True} if project else {}
    since = switches.memory.visited_at.timestamp()
    return _listing(actor, switches, everyone, wanted | {"since": since}) | {
        "project": project,
        "projects": everyone,
        "since": since,
        "kinds": HEADINGS,
        "add_form": NoteForm(projects=everyone, initial=place, auto_id="add-%s"),
    }


def _listing(actor: Actor, switches: Switches, everyone: list[Project], wanted: dict[str, Any]) -> dict[str, Any]:
    memory, words, place = switches.memory, wanted.get("q", ""), wanted.get("place")
    index, view = index_cache.of(memory), scope.everything(memory)
    names = {project.pk: project.name for project in everyone}
    notes = queries.listing(actor, memory, words)
    if place:
        places = {None} if place == ACCOUNT else {pk for pk in names if str(pk) == place}
        notes = [note for note in notes if note.project in places]
    by_kind = defaultdict(list)
    for note in notes if words else sorted(notes, key=attrgetter("awaiting", "pinned"), reverse=True):
        by_kind[note.kind].append(note)

    # A search shows the group of its best match first.
    kinds = [
        k for k in (map(Kind, by_kind) if words else HEADINGS) if by_kind.get(k) and wanted.get("kind", "") in ("", k)
    ]
    rooms = {k: (wanted.get(k) or GROUP_SIZE) + (2 * GROUP_SIZE if wanted.get("more") == k else 0) for k in kinds}
    shown = queries.with_uses(memory, [note for kind in kinds for note in by_kind[kind][: rooms[kind]]])
    rows = rows_for(shown, names, wanted.get("since") or 0, partial(index.note, view))
    groups = [
        Group(k, HEADINGS[k], len(by_kind[k]), [row for row in rows if row["kind"] == k], rooms[k]) for k in kinds
    ]
    return {
        "groups": groups,
        "words": words,
        "filtered": bool(wanted.get("kind") or (place and not wanted.get("in_project"))),
        "in_project": wanted.get("in_project"),
        "used": index.count(view),
        "limit": switches.note_limit(actor),
        "dropped": memory.dropped,
        "damaged": len(index.damaged),
    }
