"""The import form, and the form for a person's first notes, which is an import too."""

from collections import Counter
from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django_htmx.http import HttpResponseClientRefresh

from accounts.actor import Actor
from accounts.decorators import page
from core.exceptions import NotFound, Refusal
from core.json import write_json
from core.views import cleaned
from memory.models import Kind, Source
from memory.validation import note_text
from transfer import importing
from transfer.formats import detection
from transfer.formats.common.entries import ImportEntry
from transfer.forms import FirstNotesForm, ImportForm


@page("POST")
def import_notes(request: HttpRequest, actor: Actor) -> HttpResponse:
    """Plain pasted lines are stored at once. Anything else is previewed, and then sent again with its ticks."""
    values = cleaned(ImportForm(request.POST, request.FILES))
    upload, project = values["file"], values["project"]
    try:
        if upload and values["text"].strip():
            raise Refusal("invalid", "Paste notes or choose a file, but not both at once.")
        entries = detection.read_file(upload.name, upload.read()) if upload else detection.read_pasted(values["text"])
        if (upload and entries) or any(entry.split or entry.doubtful or entry.fields for entry in entries):
            return review(request, actor, entries, project)
    except NotFound:
        raise
    except Refusal as refusal:
        return render(request, "transfer/import_refused.html", {"refusal": refusal})
    return _store(request, actor, lambda: entries, "Imported", project=project)


@page("POST")
def first_notes(request: HttpRequest, actor: Actor) -> HttpResponse:
    values = cleaned(FirstNotesForm(request.POST))

    def read() -> list[ImportEntry]:
        about, answers = detection.read_pasted(values["about"]), detection.read_pasted(values["answers"])
        last = about[-1].line if about else 0
        return about + [
            ImportEntry(last + entry.line, entry.text, fields={"kind": Kind.INSTRUCTION}) for entry in answers
        ]

    return _store(request, actor, read, "Saved", source=Source.PAGE)


def review(
    request: HttpRequest,
    actor: Actor,
    entries: list[ImportEntry],
    project: UUID | None = None,
    then: Callable[[], None] | None = None,
) -> HttpResponse:
    """Show the entries with checkboxes or, if these entries were already shown, import the ticked ones.

    For entries that are stored on the server, `then` deletes them after the import.
    """
    listed = write_json([(entry.line, entry.text) for entry in entries])
    context: dict[str, Any] = {"shown": actor.person.keyring.cipher.fingerprint(listed, "preview")}
    ticks = None
    if request.POST.get("shown") == context["shown"]:
        anyway = set(request.POST.getlist("anyway"))
        ticked = anyway.union(request.POST.getlist("line"))
        ticks = {entry.line for entry in entries if str(entry.line) in ticked}
        kept = {note_text(entry.text) for entry in entries if str(entry.line) in anyway}
        try:
            result = importing.import_notes(actor, importing.chosen(entries, ticks), project, kept)
        except Refusal as refusal:
            context["refusal"] = refusal
        else:
            if then:
                then()
            return _report_success(request, "Imported", result)
    preview = importing.preview(actor, entries, project)
    context |= {
        "preview": preview,
        "lines": sorted(preview.lines, key=lambda line: line.fate is not importing.LineOutcome.REFUSED),
        "offered": then is not None,
        "ticks": {line.line for line in preview.lines if line.ticked} if ticks is None else ticks,
        "counts": dict(Counter(line.fate.value for line in preview.lines)),
        "split": sum(line.split and line.fate is importing.LineOutcome.ADDED for line in preview.lines),
    }
    return render(request, "transfer/import_preview.html", context)


def _store(
    request: HttpRequest, actor: Actor, read: Callable[[], list[ImportEntry]], verb: str, **options: Any
) -> HttpResponse:
    kept, entries = set(request.POST.getlist("keep_anyway")), []
    try:
        entries = read()
        result = importing.import_notes(actor, entries, keep_anyway=kept, **options)
    except NotFound:
        raise
    except Refusal as refusal:
        texts = {entry.line: note_text(entry.text) for entry in entries}
        failing = [line | {"text": texts[line["line"]]} for line in refusal.extra.get("lines", [])]
        return render(request, "transfer/import_refused.html", {"refusal": refusal, "failing": failing, "kept": kept})
    return _report_success(request, verb, result)


def _report_success(request: HttpRequest, verb: str, result: importing.Imported) -> HttpResponse:
    skipped = f" Skipped {result.skipped:,} already kept." if result.skipped else ""
    messages.success(request, f"{verb} {result.added:,} note{pluralize(result.added)}.{skipped}")
    return HttpResponseClientRefresh()
