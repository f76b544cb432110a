from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.actor import Actor
from console.connections import actions
from console.connections.api import MAX_WINDOW
from console.views.base import owner_page
from core.forms import EditForm
from core.views import attempt, bound, go_to
from providers.models import Connection

PRESETS = {
    "Ollama": "http://localhost:11434/v1",
    "llama.cpp": "http://localhost:8080/v1",
    "vLLM": "http://localhost:8001/v1",  # Remembrancer itself uses vLLM's usual port, 8000.
    "OpenAI": "https://api.openai.com/v1",
    "OpenRouter": "https://openrouter.ai/api/v1",
}


class NewConnectionForm(forms.Form):
    name = forms.CharField(max_length=60)
    base_url = forms.CharField(label="Address", max_length=490, help_text="It usually ends in /v1.")
    api_key = forms.CharField(
        label="Key",
        max_length=4000,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="If the server needs one. It is encrypted and never shown again. Left empty, a stored key stays, "
        "unless you change the address's host or port.",
    )
    local = forms.BooleanField(
        label="It runs on my machines",
        required=False,
        help_text="Only then do its models get notes without each person's consent. "
        "Ollama's cloud models count as outside all the same.",
    )
    context_window = forms.IntegerField(
        min_value=1,
        max_value=MAX_WINDOW,
        required=False,
        help_text="In tokens. Leave it empty to use what the server tells, or 4,096 if it tells nothing.",
    )


class ConnectionForm(EditForm, NewConnectionForm):
    pass


@owner_page("GET")
def connections(request: HttpRequest, actor: Actor) -> HttpResponse:
    described = [actions.describe(each) for each in actions.listing(actor)]
    return render(request, "console/connections/list.html", {"connections": described, "presets": PRESETS})


@owner_page("GET", "POST")
def connection(request: HttpRequest, actor: Actor, id: UUID | None = None) -> HttpResponse:
    shown = actions.describe(actions.find(actor, id)) if id else None
    form = _form(request, shown)
    if saved := _submit(form, actions.save, actor, id):
        messages.success(request, f"Saved. {saved.fault}")
        return redirect("console:connections")
    context = {"form": form, "title": shown["name"] if shown else "New connection", "id": id, "shown": shown}
    return render(request, "console/connections/form.html", context)


@owner_page("POST")
def try_out(request: HttpRequest, actor: Actor, id: UUID | None = None) -> HttpResponse:
    form = _form(request, actions.describe(actions.find(actor, id)) if id else None)
    form.fields["name"].required = False
    tried = _submit(form, actions.try_out, actor, id)
    return render(request, "console/connections/found.html", {"form": form, "shown": tried and actions.describe(tried)})


@owner_page("POST")
def delete(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    actions.delete(actor, id)
    messages.success(request, "The connection is removed.")
    return go_to(reverse("console:connections"))


def _form(request: HttpRequest, stored: dict[str, Any] | None) -> NewConnectionForm:
    if stored:
        is_local = stored["location"] == Connection.Location.LOCAL
        return bound(request, ConnectionForm, initial=stored | {"local": is_local})
    preset = request.GET.get("preset", "")
    initial = {"name": preset, "base_url": PRESETS[preset]} if preset in PRESETS else {}
    return bound(request, NewConnectionForm, initial=initial)


def _submit(form: NewConnectionForm, action: Callable[..., Connection], actor: Actor, id: UUID | None) -> Any:
    def call(local: bool | None = None, **values: Any) -> Connection:
        if local is not None:
            values["location"] = Connection.Location.LOCAL if local else Connection.Location.OUTSIDE
        seen = actions.SeenServer(form.cleaned_data["base_url"], form.cleaned_data["local"])
        return action(actor, id, seen, **values)

    return attempt(form, call)
