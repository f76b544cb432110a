"""The Memory page's views that act on a single note."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django_htmx.http import trigger_client_event

from accounts.actor import Actor
from accounts.decorators import page
from core.exceptions import Refusal
from core.views import attempt, bound, cleaned, done
from memory import erasing, preferences, queries, undo, writing
from memory.forms import NoteForm, PinForm, RestoreForm, UndoForm
from projects import queries as projects

CHANGED = "notes-changed"


def notice_response(request: HttpRequest, **context: Any) -> HttpResponse:
    return done(request, "memory/notice.html", context, CHANGED)


@page("POST")
def add(request: HttpRequest, actor: Actor) -> HttpResponse:
    everyone = projects.by_name(actor)
    form = NoteForm(request.POST, projects=everyone, auto_id="add-%s")
    if saved := attempt(form, lambda **values: writing.add(actor, **values)):
        form = NoteForm(projects=everyone, initial={"project": saved.note.project}, auto_id="add-%s")
    context = {"add_form": form, "saved": saved, "in_project": "in_project" in request.POST}
    response = render(request, "memory/added.html", context)
    return trigger_client_event(response, CHANGED) if saved else response


@page("GET", "POST")
def edit(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    note = queries.get(actor, id)
    initial = {"text": note.text, "project": note.project}
    form = bound(request, NoteForm, projects=projects.by_name(actor), initial=initial, auto_id="edit-%s")
    form.fields["text"].widget.attrs["autofocus"] = True
    if saved := attempt(form, lambda **values: writing.edit(actor, id, **values)):
        return notice_response(request, saved=saved)
    return render(request, "memory/edit.html", {"form": form, "note": note, "earlier": queries.history(actor, id)[1:]})


@page("POST")
def restore(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    values = cleaned(RestoreForm(request.POST))
    return _offering_to_keep(request, partial(writing.restore, actor, id, values["version"]))


@page("POST")
def use_everywhere(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    return _offering_to_keep(request, partial(writing.edit, actor, id, project=None))


@page("POST")
def pin(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    pinned = writing.edit(actor, id, **cleaned(PinForm(request.POST))).note.pinned
    return notice_response(request, said="Pinned. It leads every new chat." if pinned else "Unpinned.")


@page("POST")
def approve(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    writing.approve(actor, id)
    return notice_response(request, said="Approved. New chats will follow it.")


@page("POST")
def delete(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    note, token = writing.delete(actor, id)
    return notice_response(request, deleted=note, undo=token)


@page("POST")
def keep_both(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    writing.keep_both(actor, id)
    return notice_response(request, said="Both notes stay.")


@page("POST")
def undo_change(request: HttpRequest, actor: Actor) -> HttpResponse:
    undo.undo(actor, cleaned(UndoForm(request.POST))["undo"])
    return notice_response(request, said="Undone.")


@page("POST")
def dismiss_dropped(request: HttpRequest, actor: Actor) -> HttpResponse:
    preferences.dismiss_dropped(actor)
    return notice_response(request, said="Dismissed.")


@page("POST")
def delete_damaged(request: HttpRequest, actor: Actor) -> HttpResponse:
    count = erasing.delete_damaged(actor)
    messages.success(request, f"Deleted {count:,} damaged note{pluralize(count)}.")
    return redirect("memory:page")


def _offering_to_keep(request: HttpRequest, write: Callable[..., writing.Saved]) -> HttpResponse:
    try:
        return notice_response(request, saved=write(keep_anyway="keep_anyway" in request.POST))
    except Refusal as refusal:
        if refusal.code != "sensitive":
            raise
        return render(request, "memory/keep_anyway.html", {"refusal": refusal})
