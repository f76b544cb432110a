from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import shared_apps
from accounts.actor import Actor
from accounts.decorators import page
from accounts.models import SharedApp


@page("GET")
def apps(request: HttpRequest, actor: Actor) -> HttpResponse:
    consents = {token.shared_app_id: token for token in actor.person.tokens.exclude(shared_app=None)}
    listed = [(app, consents.get(app.pk)) for app in SharedApp.objects.order_by("name")]
    return render(
        request, "accounts/shared_apps.html", {"apps": listed, "may_allow": shared_apps.may_allow(actor.person)}
    )


@page("POST")
def allow(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    shared_apps.allow(actor, id, allowed="allowed" in request.POST, learns="learns" in request.POST)
    messages.success(request, "Saved.")
    return redirect("apps")
