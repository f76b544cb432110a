from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import shared_apps
from accounts.actor import Actor
from accounts.decorators import page
from accounts.models import SharedApp
from core.forms import EditForm
from core.views import cleaned


class ConsentForm(EditForm, forms.Form):
    allowed = forms.BooleanField(required=False)
    learns = forms.BooleanField(required=False)


@page("GET")
def apps(request: HttpRequest, actor: Actor) -> HttpResponse:
    consents = {token.shared_app_id: token for token in actor.person.tokens.exclude(shared_app=None)}
    listed = [(app, consents.get(app.pk)) for app in SharedApp.objects.order_by("name")]
    return render(
        request, "accounts/shared_apps.html", {"apps": listed, "may_allow": shared_apps.may_allow(actor.person)}
    )


@page("POST")
def allow(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    consent = actor.person.tokens.filter(shared_app_id=id).first()
    stored = {"allowed": consent is not None, "learns": consent is not None and consent.learns}
    form = ConsentForm(request.POST, initial=stored)
    cleaned(form)
    values = stored | form.changed_values
    shared_apps.allow(actor, id, **values)
    if form.changed_values.get("learns") and not values["allowed"]:
        messages.error(
            request, "The app is not allowed to use your memory, so nothing is learned there. Allow it first."
        )
    else:
        messages.success(request, "Saved.")
    return redirect("apps")
