from functools import partial
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts import invitations
from accounts.actor import Actor
from accounts.models import Person
from console import actions
from console.forms import InviteForm, PersonForm
from console.views.base import PAGE_SIZE, owner_page, saved
from core.views import ConfirmForm, ask_to_confirm, attempt, bound, go_to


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
        "invitations": invitations.open_invitations().select_related("made_by", "plan").order_by("email"),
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
        gave_up_own_role = found == actor.person and form.changed_values.get("is_owner") is False
        return redirect("home") if gave_up_own_role else saved(request, "people")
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
