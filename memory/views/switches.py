"""The page's settings and erasures."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django_htmx.http import HttpResponseClientRefresh, retarget, trigger_client_event

from accounts.actor import Actor
from accounts.decorators import page
from core.exceptions import NotFound, Refusal
from core.views import ConfirmForm, ask_to_confirm, attempt, bound, cleaned, done
from memory import erasing, preferences
from memory.erasing import Extent
from memory.forms import PlacedForm, RetentionForm, SwitchesForm
from memory.models import OutsideModels
from memory.policy import Switches, Use
from memory.views.notes import CHANGED
from projects import queries as projects

FORGET_ME = "me"
ERASURES = {
    Extent.ACCOUNT: ("Erase account memories", "This erases the notes used in all chats. Each project keeps its own."),
    Extent.PROJECT: ("Erase project memories", "This erases the notes of this project. All others stay."),
    Extent.ALL: (
        "Delete all memory",
        "This erases every note, in the account and in each project. Your earlier messages will not be searched or "
        "learned from again. Your settings stay.",
    ),
    FORGET_ME: ("Don't remember me", "This switches memory off and erases every note, in each project too."),
}


def switches_context(actor: Actor, switches: Switches) -> dict[str, Any]:
    offered, in_force = actor.person.plan.retention_choices, switches.memory.retention_days
    return {
        "memory": switches.memory,
        "installation": switches.installation,
        "is_on": switches.blocked(Use.SAVE) is None,
        "plan": actor.person.plan,
        "outside_choices": OutsideModels.choices,
        "retention_choices": [days for days in (*erasing.RETENTION_DAYS, None) if days in (*offered, in_force)],
        "retention_is_offered": in_force in offered,
    }


@page("GET")
def show(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "memory/switches.html", switches_context(actor, Switches.of(actor)))


@page("POST")
def change(request: HttpRequest, actor: Actor, name: str) -> HttpResponse:
    """Respond with the stored settings, whether or not the change was accepted."""
    if name not in SwitchesForm.base_fields:
        raise NotFound("setting")
    try:
        preferences.update(actor, **cleaned(SwitchesForm(request.POST, only=name)))
        notice: dict[str, Any] = {"said": "Saved."}
    except Refusal as refusal:
        notice = {"said": refusal.detail, "is_error": True}
    return render(request, "memory/switches.html", switches_context(actor, Switches.of(actor)) | notice)


@page("POST")
def retention(request: HttpRequest, actor: Actor) -> HttpResponse:
    """Change the retention period. For a shorter one, first show how many notes it would delete."""
    values = cleaned(RetentionForm(request.POST))
    days, before = values["days"], Switches.of(actor).memory.retention_days
    if days and (before is None or days < before) and not values["confirmed"]:
        asking = render(request, "memory/shorten.html", {"days": days, "going": preferences.would_expire(actor, days)})
        return trigger_client_event(retarget(asking, "#dialog-content"), "settings-changed")
    preferences.update(actor, retention_days=days)
    return done(request, "parts/notice.html", {"said": "Saved."}, CHANGED, "settings-changed")


@page("GET", "POST")
def erase(request: HttpRequest, actor: Actor, extent: str) -> HttpResponse:
    if extent not in ERASURES:
        raise NotFound("erasure")
    project = projects.resolve(actor, cleaned(PlacedForm(request.GET))["project"])

    def carry_out(confirm: str) -> str:
        if extent == FORGET_ME:
            count = erasing.do_not_remember(actor, confirm)
        else:
            count = erasing.erase(actor, confirm, extent, project.pk if project else None)
        return f"Erased {count:,} note{pluralize(count)}."

    form = bound(request, ConfirmForm)
    if said := attempt(form, carry_out):
        messages.success(request, said)
        return HttpResponseClientRefresh()
    title, warning = ERASURES[extent]
    return ask_to_confirm(request, form, title, f"{warning} It cannot be undone.")
