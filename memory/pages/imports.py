"""The import form, and the form for a person's first notes, which is an import too."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django_htmx.http import HttpResponseClientRefresh

from accounts.actor import Actor
from accounts.errors import NotFound, Refusal
from accounts.pages.base import cleaned, page
from memory import files, importing
from memory.models import Kind, Source
from memory.pages.forms import FirstNotesForm, ImportForm
from memory.text.layouts import Entry
from memory.text.tidy import tidy


@page("POST")
def import_notes(request: HttpRequest, actor: Actor) -> HttpResponse:
    values = cleaned(ImportForm(request.POST, request.FILES))

    def read() -> list[Entry]:
        upload = values["file"]
        if upload and values["text"].strip():
            raise Refusal("invalid", "Paste notes or choose a file, but not both at once.")
        return files.read_file(upload.name, upload.read()) if upload else files.read_pasted(values["text"])

    return _store(request, actor, read, "Imported", project=values["project"])


@page("POST")
def first_notes(request: HttpRequest, actor: Actor) -> HttpResponse:
    values = cleaned(FirstNotesForm(request.POST))

    def read() -> list[Entry]:
        about, answers = files.read_pasted(values["about"]), files.read_pasted(values["answers"])
        last = about[-1].line if about else 0
        return about + [Entry(last + entry.line, entry.text, fields={"kind": Kind.INSTRUCTION}) for entry in answers]

    return _store(request, actor, read, "Saved", source=Source.PAGE)


def _store(
    request: HttpRequest, actor: Actor, read: Callable[[], list[Entry]], verb: str, **options: Any
) -> HttpResponse:
    kept, entries = set(request.POST.getlist("keep_anyway")), []
    try:
        entries = read()
        result = importing.import_notes(actor, entries, keep_anyway=kept, **options)
    except NotFound:
        raise
    except Refusal as refusal:
        texts = {entry.line: tidy(entry.text) for entry in entries}
        failing = [line | {"text": texts[line["line"]]} for line in refusal.extra.get("lines", [])]
        return render(request, "memory/import_refused.html", {"refusal": refusal, "failing": failing, "kept": kept})
    skipped = f" Skipped {result.skipped:,} already kept." if result.skipped else ""
    messages.success(request, f"{verb} {result.added:,} note{pluralize(result.added)}.{skipped}")
    return HttpResponseClientRefresh()
