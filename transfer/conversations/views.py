"""The Moving in page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from accounts.actor import Actor
from accounts.decorators import page
from memory.queries import memory_of
from transfer.conversations import processing, queries, suggestions
from transfer.formats.common import decoding
from transfer.views import review


@page("GET")
def moving_in(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "transfer/moving_in.html", _conversations(actor))


@page("GET")
def progress(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "transfer/conversations.html", _conversations(actor))


@page("GET", "POST")
def offered(request: HttpRequest, actor: Actor) -> HttpResponse:
    return review(request, actor, suggestions.entries(actor), then=lambda: suggestions.delete_all(actor))


@page("POST")
def discard(request: HttpRequest, actor: Actor) -> HttpResponse:
    suggestions.discard(actor)
    messages.success(request, "The import has ended, and no notes were added.")
    return HttpResponseClientRefresh()


def _conversations(actor: Actor) -> dict:
    return {
        "move": queries.progress(actor),
        "keeps_chats": processing.keeps_chats(actor, memory_of(actor)),
        "upload_limit": decoding.MAX_UPLOAD_BYTES,
    }
