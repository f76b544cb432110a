"""The "Browse memories" page."""

import posixpath
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.actor import Actor
from accounts.decorators import page
from core.downloads import download
from core.exceptions import Refusal
from core.views import cleaned, go_to
from transfer.formats import markdown_tree
from transfer.formats.common.decoding import MAX_TEXT_BYTES
from transfer.formats.common.zips import write_zip
from transfer.formats.markdown_tree import read_edited, read_tree_upload
from transfer.tree import browsing, editing

FIRST = "account.index"


@dataclass(frozen=True)
class Shown:
    path: str
    text: str
    comment: str
    key: str

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)


class EditedForm(forms.Form):
    key = forms.RegexField(r"^[0-9a-z.-]{1,60}$", required=False)
    path = forms.CharField(required=False)
    text = forms.CharField(required=False, strip=False)
    comment = forms.CharField(required=False)
    file = forms.FileField(required=False)
    previewed = forms.CharField(required=False)


@page("GET")
def browse(request: HttpRequest, actor: Actor) -> HttpResponse:
    files = [Shown(path, *markdown_tree.apart(text)) for path, text in browsing.tree_of(actor).items()]
    # A topic file disappears with its last note, so a link to it may be out of date.
    opened = next((file for file in files if file.key == request.GET.get("file", FIRST)), files[0])
    return render(request, "transfer/browse.html", {"files": files, "opened": opened, "max_bytes": MAX_TEXT_BYTES})


@page("GET")
def download_zip(request: HttpRequest, actor: Actor) -> HttpResponse:
    return download("memory", "zip", write_zip(browsing.tree_of(actor)))


@page("POST")
def change(request: HttpRequest, actor: Actor) -> HttpResponse:
    """The same form is sent for the preview and, with that preview's digest, to apply it."""
    values, kept = cleaned(EditedForm(request.POST, request.FILES)), set(request.POST.getlist("keep_anyway"))
    context: dict[str, Any] = {"kept": kept}
    try:
        files = _files(values)
        if values["previewed"]:
            try:
                done = editing.apply(actor, files, values["previewed"], kept)
            except Refusal as refusal:
                context["refusal"] = refusal
            else:
                counts = ", ".join(f"{count:,} {verb}" for verb, count in done.items() if count)
                messages.success(request, f"Applied: {counts}." if counts else "Nothing was changed.")
                return go_to(reverse("memory_files", query={"file": values["key"] or FIRST}))
        context["plan"] = editing.preview(actor, files, kept)
    except Refusal as refusal:
        context["refusal"] = refusal
    return render(request, "transfer/edit_preview.html", context)


def _files(values: dict[str, Any]) -> dict[str, str]:
    if upload := values["file"]:
        return read_tree_upload(upload.name, upload.read())
    if not values["comment"]:
        raise Refusal("invalid", "Choose a file.")
    return read_edited(values["path"], f"{values['text']}\n\n{values['comment']}\n")
