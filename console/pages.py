from collections.abc import Callable
from functools import partial, wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts import invitations
from accounts.actor import Actor
from accounts.models import AuditEntry, Installation, Person, Plan
from accounts.pages.base import ConfirmForm, View, ask_to_confirm, attempt, bound, go_to, page
from console import actions, figures
from console.forms import InviteForm, PersonForm, PlanForm, SettingsForm

PAGE_SIZE = 50


def owner_page(*methods: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @page(*methods)
        @wraps(view)
        def for_owners(request: HttpRequest, actor: Actor, **path: Any) -> HttpResponse:
            actions.require_owner(actor)
            return view(request, actor, **path)

        return for_owners

    return decorate


def saved(request: HttpRequest, then: str, said: str = "Saved.") -> HttpResponse:
    messages.success(request, said)
    return redirect(f"console:{then}")


@owner_page("GET")
def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "console/overview.html", figures.overview(actor))


@owner_page("GET", "POST")
def settings(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = bound(request, SettingsForm, instance=Installation.current())
    if attempt(form, partial(actions.change_settings, actor)):
        return saved(request, "settings")
    return render(request, "console/form.html", {"form": form, "title": "Settings"})


@owner_page("GET", "POST")
def people(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = bound(request, InviteForm)
    if link := attempt(form, partial(actions.invite, actor)):
        form = InviteForm()
    wanted = request.GET.get("q", "").replace("\x00", "").strip()
    found = Person.objects.filter(email__icontains=wanted).select_related("plan").order_by("email")
    context = {
        "form": form,
        "link": link,
        "wanted": wanted,
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
        "invitations": invitations.open_invitations().order_by("email"),
    }
    return render(request, "console/people.html", context)


@owner_page("POST")
def withdraw_invitation(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    actions.withdraw_invitation(actor, id)
    return saved(request, "people", "The invitation is withdrawn.")


@owner_page("GET", "POST")
def person(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    found = actions.find_person(actor, id)
    initial = {"plan": found.plan, "is_owner": found.is_owner, "suspended": not found.is_active}
    form = bound(request, PersonForm, initial=initial)
    if attempt(form, partial(actions.change_person, actor, id)):
        return (
            redirect("home")
            if found == actor.person and not form.cleaned_data["is_owner"]
            else saved(request, "people")
        )
    return render(request, "console/person.html", {"form": form, "title": found.email, "person": found})


@owner_page("GET", "POST")
def remove_person(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    found = actions.find_person(actor, id)
    form = bound(request, ConfirmForm)
    if attempt(form, partial(actions.remove_person, actor, id)):
        messages.success(request, "The account is removed.")
        return go_to(reverse("console:people"))
    warning = f"This erases the notes, chats and projects of {found.email}, unread. It cannot be undone."
    return ask_to_confirm(request, form, "Remove account", warning)


@owner_page("GET")
def plans(request: HttpRequest, actor: Actor) -> HttpResponse:
    found = Plan.objects.annotate(count=Count("people")).order_by("name")
    return render(request, "console/plans.html", {"plans": found, "installation": Installation.current()})


@owner_page("GET", "POST")
def plan(request: HttpRequest, actor: Actor, id: int | None = None) -> HttpResponse:
    form = bound(request, PlanForm, instance=None if id is None else actions.find_plan(actor, id))
    title = form.instance.name or "New plan"
    if attempt(form, partial(actions.save_plan, actor, id)):
        return saved(request, "plans")
    return render(request, "console/plan.html", {"form": form, "title": title, "id": id})


@owner_page("POST")
def delete_plan(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    actions.delete_plan(actor, id)
    messages.success(request, "The plan is deleted.")
    return go_to(reverse("console:plans"))


@owner_page("GET")
def log(request: HttpRequest, actor: Actor) -> HttpResponse:
    entries = Paginator(AuditEntry.objects.all(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "console/log.html", {"page": entries})
