from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRedirect, reswap, trigger_client_event

from core.exceptions import Forbidden, NotFound, Refusal
from core.forms import EditForm

View = Callable[..., HttpResponse]
Form = TypeVar("Form", bound=forms.BaseForm)


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def bound(request: HttpRequest, form: type[Form], **options: Any) -> Form:
    """Return the form, bound to the posted data if the request is a POST."""
    return form(request.POST, request.FILES, **options) if request.method == "POST" else form(**options)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """Return a form's values, or raise a refusal. It is for forms whose page has no place to show errors."""
    if not form.is_valid():
        raise Refusal("invalid", " ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data


def attempt(form: forms.BaseForm, action: Callable[..., Any]) -> Any:
    """Call the action with a valid form's values, or with only the changed values of an `EditForm`.

    If the form is invalid or the action refuses, this returns None and the form holds the error.
    """
    if not form.is_valid():
        return None
    values = form.changed_values if isinstance(form, EditForm) else form.cleaned_data
    try:
        result = action(**values)
    except (NotFound, Forbidden):
        raise
    except Refusal as refusal:
        form.add_error(None, forms.ValidationError(refusal.detail, refusal.code))
        return None
    return True if result is None else result


def done(request: HttpRequest, notice: str, context: dict[str, Any], *events: str) -> HttpResponse:
    """Answer an htmx request with a notice, close its dialog, and tell the parts of the page that must reload."""
    response = reswap(render(request, notice, context), "none")
    for event in ("done", *events):
        trigger_client_event(response, event)
    return response


def go_to(url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url)


class ConfirmForm(forms.Form):
    confirm = forms.CharField(
        label="Type DELETE to confirm",
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "autofocus": True}),
    )


def ask_to_confirm(request: HttpRequest, form: ConfirmForm, title: str, warning: str) -> HttpResponse:
    return render(request, "parts/confirm.html", {"form": form, "title": title, "warning": warning})
