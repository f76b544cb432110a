from functools import partial

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actor import Actor
from accounts.models import AuditEntry, Installation
from console import actions, statistics
from console.forms import SettingsForm
from console.views.base import PAGE_SIZE, owner_page, saved
from core.views import attempt, bound


@owner_page("GET")
def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "console/overview.html", statistics.overview(actor))


@owner_page("GET", "POST")
def settings(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = bound(request, SettingsForm, instance=Installation.current())
    if attempt(form, partial(actions.change_settings, actor)):
        return saved(request, "settings")
    return render(request, "console/form.html", {"form": form, "title": "Settings"})


@owner_page("GET")
def log(request: HttpRequest, actor: Actor) -> HttpResponse:
    entries = Paginator(AuditEntry.objects.all(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "console/log.html", {"page": entries})
