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
from accounts.models import AuditEntry, Person, SharedApp
from console import actions
from console.forms import SharedAppForm
from console.views.base import owner_page, saved
from core import secure_delete
from core.exceptions import NotFound, require_confirmation
from core.views import ConfirmForm, ask_to_confirm, attempt, bound, go_to

CONNECTED = "Connected the app {}"


@owner_page("GET", "POST")
def apps(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = bound(request, SharedAppForm, initial={"kind": SharedApp.Kind.OPEN_WEBUI})
    if made := attempt(form, lambda **values: _add(actor, **values)):
        form = SharedAppForm(initial={"kind": SharedApp.Kind.OPEN_WEBUI})
    listed = SharedApp.objects.annotate(people=Count("consents")).order_by("name")
    context = {
        "form": form,
        "made": made,
        "address": installation.address(),
        "apps": [(app, *_connected_by(app)) for app in listed],
        "unconfirmed": EmailAddress.objects.filter(verified=False).order_by("email")[:50],
    }
    return render(request, "console/apps.html", context)


@owner_page("GET", "POST")
def remove(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    app = SharedApp.objects.filter(pk=id).first()
    if app is None:
        raise NotFound("app")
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


def _connected_by(app: SharedApp) -> tuple[str, bool]:
    """Return the address of the person who saw the app's key, and whether they are still an active owner."""
    entry = AuditEntry.objects.filter(action=CONNECTED.format(app)).order_by("at").last()
    email = entry.owner if entry else ""
    return email, Person.objects.filter(email=email, is_owner=True, is_active=True).exists()


@transaction.atomic
def _add(actor: Actor, **values: str) -> tuple[SharedApp, str]:
    """Return the new app and its key. The key cannot be shown again."""
    actions.lock_as_owner(actor)
    key = shared_apps.new_key()
    app = SharedApp.objects.create(digest=tokens.digest(key), **values)
    actions.log(actor, CONNECTED.format(app))
    return app, key


@transaction.atomic
def _remove(actor: Actor, app: SharedApp, confirm: str) -> None:
    require_confirmation(confirm)
    secure_delete.delete(app)
    actions.log(actor, f"Removed the app {app}")
