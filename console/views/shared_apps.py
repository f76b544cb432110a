"""The console's pages for connected apps, which are chat apps that many people share."""

from allauth.account.models import EmailAddress
from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts import installation, shared_apps, tokens
from accounts.actor import Actor
from accounts.models import SharedApp
from console import actions
from console.forms import SharedAppForm
from console.views.base import owner_page, saved
from core import secure_delete
from core.exceptions import NotFound, require_confirmation
from core.views import ConfirmForm, ask_to_confirm, attempt, bound, go_to

NEW_APP = {"kind": SharedApp.Software.OPEN_WEBUI}


@owner_page("GET", "POST")
def apps(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = bound(request, SharedAppForm, initial=NEW_APP)
    made = attempt(form, lambda **values: _add(actor, **values))
    return _list(request, SharedAppForm(initial=NEW_APP) if made else form, made)


@owner_page("GET", "POST")
def replace_key(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    if request.method == "GET":
        return render(request, "console/replace_key.html", {"app": _find(id)})
    return _list(request, SharedAppForm(initial=NEW_APP), _replace_key(actor, id))


@owner_page("GET", "POST")
def remove(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    app = _find(id)
    form = bound(request, ConfirmForm)
    if attempt(form, lambda confirm: _remove(actor, app, confirm)):
        messages.success(request, "The app is removed.")
        return go_to(reverse("console:apps"))
    warning = f"The key of {app} stops working, and everyone's consent to it ends. Notes and chats stay."
    return ask_to_confirm(request, form, "Remove app", warning)


@owner_page("POST")
@transaction.atomic
def confirm_address(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    address = EmailAddress.objects.filter(pk=id).first()
    if address is None:
        raise NotFound("address")
    address.set_verified()
    actions.log(actor, "Confirmed an address", address.email)
    return saved(request, "apps", "The address is confirmed.")


@transaction.atomic
def _add(actor: Actor, **values: str) -> tuple[SharedApp, str]:
    """Return the new app and its key. The key cannot be shown again."""
    actions.lock_as_owner(actor)
    key = shared_apps.new_key()
    app = SharedApp.objects.create(digest=tokens.digest(key), key_made_by=actor.person, **values)
    actions.log(actor, f"Connected the app {app}")
    return app, key


@transaction.atomic
def _replace_key(actor: Actor, app_id: int) -> tuple[SharedApp, str]:
    actions.lock_as_owner(actor)
    app, key = _find(app_id), shared_apps.new_key()
    SharedApp.objects.filter(pk=app.pk).update(digest=tokens.digest(key), key_made_by=actor.person)
    actions.log(actor, f"Made a new key for the app {app}")
    return app, key


def _find(app_id: int) -> SharedApp:
    app = SharedApp.objects.filter(pk=app_id).first()
    if app is None:
        raise NotFound("app")
    return app


def _list(request: HttpRequest, form: SharedAppForm, made: tuple[SharedApp, str] | None) -> HttpResponse:
    context = {
        "form": form,
        "made": made,
        "address": installation.address(),
        "apps": SharedApp.objects.select_related("key_made_by").annotate(people=Count("consents")).order_by("name"),
        "unconfirmed": EmailAddress.objects.filter(verified=False).order_by("email")[:50],
    }
    return render(request, "console/apps.html", context)


@transaction.atomic
def _remove(actor: Actor, app: SharedApp, confirm: str) -> None:
    require_confirmation(confirm)
    secure_delete.delete(app)
    actions.log(actor, f"Removed the app {app}")
