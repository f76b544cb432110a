from typing import Any
from uuid import UUID

from allauth.mfa.utils import is_mfa_enabled
from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts import export_registry, installation, people, tokens
from accounts.actor import Actor
from accounts.decorators import page
from accounts.models import Token
from accounts.signals import project_names_requested
from core.downloads import download
from core.forms import EditForm
from core.json import stream_json
from core.views import ConfirmForm, ask_to_confirm, attempt, bound, go_to


class LongSelect(forms.Select):
    template_name = "accounts/long_select.html"


class TimeZoneForm(EditForm, forms.Form):
    name = forms.ChoiceField(
        label="Time zone",
        widget=LongSelect,
        help_text="Dates are shown in it, and words like “yesterday” are read by it.",
        choices=lambda: [(name, name.replace("_", " ")) for name in people.time_zones()],
    )


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="The app that will use it. Its notes and chats carry this name.")
    scope = forms.ChoiceField(
        label="It may", choices=[choice for choice in Token.Scope.choices if choice[0] != Token.Scope.AGENT]
    )
    project_id = forms.TypedChoiceField(label="It works in", required=False, coerce=UUID, empty_value=None)

    def __init__(self, *args: Any, projects: dict[UUID, str], **options: Any) -> None:
        super().__init__(*args, **options)
        choices = [("", "The whole account"), *((pk, f"Only {name}") for pk, name in projects.items())]
        self.fields["project_id"].choices = choices  # type: ignore[attr-defined]


@page("GET", "POST")
def account(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = bound(request, TimeZoneForm, initial={"name": actor.person.time_zone})
    if attempt(form, lambda name=None: people.set_time_zone(actor.person, name) if name else None):
        messages.success(request, "Your time zone is saved.")
        return redirect("account")
    context = {"form": form, "two_factor": is_mfa_enabled(actor.person), "single_sign_on": bool(settings.OIDC_URL)}
    return render(request, "accounts/account.html", context)


@page("GET", "POST")
def token_list(request: HttpRequest, actor: Actor) -> HttpResponse:
    projects: Any = project_names_requested.send(Token, actor=actor)[0][1]
    form = bound(request, TokenForm, projects=projects)
    if secret := attempt(form, lambda **values: tokens.issue(actor.person, **values)):
        form = TokenForm(projects=projects)
    issued = actor.person.tokens.filter(shared_app=None).order_by("-created_at")
    listed = [(token, projects.get(token.project_id)) for token in issued]
    context = {"form": form, "secret": secret, "tokens": listed, "address": installation.address()}
    return render(request, "accounts/tokens.html", context)


@page("POST")
def revoke_token(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    tokens.revoke(actor.person, id)
    messages.success(request, "The token is revoked.")
    return redirect("tokens")


@page("GET")
def data(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "accounts/data.html")


@page("GET")
def export(request: HttpRequest, actor: Actor) -> HttpResponse:
    return download("account", "json", stream_json(export_registry.export(actor), indented=True))


@page("GET", "POST")
def close(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = bound(request, ConfirmForm)
    if attempt(form, lambda confirm: people.erase(actor.person, confirm)):
        auth.logout(request)
        messages.success(request, "Your account is closed, and everything in it is erased.")
        return go_to(reverse("account_login"))
    warning = "This erases your notes, chats, projects and tokens, and signs you out. It cannot be undone."
    return ask_to_confirm(request, form, "Close account", warning)
