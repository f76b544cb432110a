"""The Connect page: a token for an agent or a chat app, with the settings to paste."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts import installation, tokens
from accounts.actor import Actor
from accounts.decorators import page
from accounts.models import Token
from agents import client_settings
from core.exceptions import Refusal
from core.views import attempt
from memory.policy import Switches
from projects import queries as projects
from projects.models import Project


class ChatAppForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="What it saves carries this name.")
    project_id = forms.TypedChoiceField(label="It works in", required=False, coerce=UUID, empty_value=None)

    def __init__(self, *args: Any, projects: list[Project], **options: Any) -> None:
        super().__init__(*args, **options)
        choices = [("", "The account"), *((project.pk, f"The project {project.name}") for project in projects)]
        self.fields["project_id"].choices = choices  # type: ignore[attr-defined]


class AgentForm(ChatAppForm):
    location = forms.ChoiceField(choices=[("outside", ""), ("local", "")], initial="outside")
    consent = forms.BooleanField(required=False)


@page("GET", "POST")
def connect(request: HttpRequest, actor: Actor) -> HttpResponse:
    def for_agent(location: str, consent: bool, **values: Any) -> str:
        local = location == "local"
        if not (local or consent):
            raise Refusal("no_consent", "An outside agent needs your consent. Tick the box to give it.")
        return tokens.issue(actor.person, scope=Token.Scope.AGENT, local=local, send_outside=not local, **values)

    def for_app(**values: Any) -> str:
        return tokens.issue(actor.person, scope=Token.Scope.CHAT, **values)

    everyone, address = projects.by_name(actor), installation.address()
    context: dict[str, Any] = {"switches": Switches.of(actor), "address": address}
    for prefix, shape, issue, settings in (
        ("agent", AgentForm, for_agent, client_settings.for_mcp),
        ("app", ChatAppForm, for_app, client_settings.for_gateway),
    ):
        form = context[f"{prefix}_form"] = shape(
            request.POST if prefix in request.POST else None, prefix=prefix, projects=everyone
        )
        if secret := attempt(form, issue):
            made = {"name": form.cleaned_data["name"], "secret": secret, "settings": settings(address, secret)}
            return render(request, "agents/connected.html", made)
    return render(request, "agents/connect.html", context)
