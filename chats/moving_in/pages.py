"""The Moving in page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from accounts.actor import Actor
from accounts.pages.base import page
from chats.moving_in import offers, queries, work
from memory import files
from memory.pages.forms import ImportForm
from memory.pages.imports import review
from memory.queries import memory_of


@page("GET")
def moving_in(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = {"import_form": ImportForm(), "import_limit": files.MAX_TEXT_BYTES} | _conversations(actor)
    return render(request, "moving_in/page.html", context)


@page("GET")
def progress(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "moving_in/conversations.html", _conversations(actor))


@page("GET", "POST")
def offered(request: HttpRequest, actor: Actor) -> HttpResponse:
    return review(request, actor, offers.entries(actor), then=lambda: offers.settle(actor))


@page("POST")
def discard(request: HttpRequest, actor: Actor) -> HttpResponse:
    offers.discard(actor)
    messages.success(request, "The import has ended, and no notes were added.")
    return HttpResponseClientRefresh()


def _conversations(actor: Actor) -> dict:
    return {
        "move": queries.progress(actor),
        "keeps_chats": work.keeps_chats(actor, memory_of(actor)),
        "upload_limit": files.MAX_UPLOAD_BYTES,
    }
