"""The person's own search of their chats. A query is always posted, so that it reaches no URL or log."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.actor import Actor
from accounts.decorators import page
from core.exceptions import Refusal
from core.views import is_htmx
from memory import preferences
from memory import queries as notes
from search import indexing, searching


@page("GET", "POST")
def search(request: HttpRequest, actor: Actor) -> HttpResponse:
    context: dict[str, Any] = {"query": request.POST.get("query", "")}
    if context["query"].strip():
        try:
            context["search"] = searching.for_person(actor, context["query"])
        except Refusal as refusal:
            context["search"] = searching.SearchResults(detail=refusal.detail)
    if is_htmx(request):
        return render(request, "search/results.html", context)
    context["memory"], context["progress"] = notes.memory_of(actor), indexing.progress(actor)
    if not actor.person.plan.includes_past_chats:
        context["upgrade_message"] = searching.upgrade_message(actor)
    return render(request, "search/search.html", context)


@page("GET")
def progress(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = {"progress": indexing.progress(actor)}
    response = render(request, "search/progress.html", context)
    if not context["progress"].waiting:
        response["HX-Trigger"] = "indexed"
    return response


@page("POST")
def allow(request: HttpRequest, actor: Actor) -> HttpResponse:
    preferences.update(actor, search_past_chats=True)
    return redirect("search_chats")
