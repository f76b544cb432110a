from functools import partial

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.actor import Actor
from accounts.models import Installation, Plan
from console import actions
from console.forms import NewPlanForm, PlanForm
from console.views.base import owner_page, saved
from core.views import attempt, bound, go_to


@owner_page("GET")
def plans(request: HttpRequest, actor: Actor) -> HttpResponse:
    found = Plan.objects.annotate(count=Count("people")).order_by("name")
    return render(request, "console/plans.html", {"plans": found, "installation": Installation.current()})


@owner_page("GET", "POST")
def plan(request: HttpRequest, actor: Actor, id: int | None = None) -> HttpResponse:
    form = (
        bound(request, NewPlanForm) if id is None else bound(request, PlanForm, instance=actions.find_plan(actor, id))
    )
    title = form.instance.name or "New plan"
    if attempt(form, partial(actions.save_plan, actor, id)):
        return saved(request, "plans")
    return render(request, "console/plan.html", {"form": form, "title": title, "id": id})


@owner_page("POST")
def delete_plan(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    actions.delete_plan(actor, id)
    messages.success(request, "The plan is deleted.")
    return go_to(reverse("console:plans"))
