"""The sign-in views that django-allauth does not provide."""

from contextlib import suppress
from typing import Any

from allauth.account import views as allauth_views
from allauth.account.utils import perform_login
from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods
from requests import RequestException

from accounts import invitations, people
from core.exceptions import NotFound, Refusal
from core.views import View, attempt, bound

PASSWORD_HELP = "At least 10 characters, and not a common one."


class JoinForm(forms.Form):
    email = forms.EmailField(label="E-mail address", widget=forms.EmailInput({"autocomplete": "username"}))
    password = forms.CharField(
        help_text=PASSWORD_HELP,
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-time-zone": True}))


@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    def accept(email: str, password: str, time_zone: str) -> Any:
        person = invitations.accept(secret, email, password)
        with suppress(Refusal):  # The browser may report a time zone that we do not know.
            people.set_time_zone(person, time_zone)
        return person

    try:
        invitation = invitations.find(secret)
        form = bound(request, JoinForm, initial={"email": invitation.email})
        form.fields["email"].disabled = bool(invitation.email)
        if person := attempt(form, accept):
            return perform_login(request, person)
    except NotFound:
        detail = "It has been used, replaced by a newer one, or has run out. Sign in, or ask for a new link."
        return render(request, "error.html", {"title": "This link no longer works", "detail": detail}, status=404)
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


def reset_password(request: HttpRequest) -> HttpResponse:
    if settings.MAIL_URL:
        return allauth_views.password_reset(request)
    return render(request, "accounts/no_mail.html")


def at_provider(view: View) -> View:
    """Wrap a view so that it shows an error page when the single sign-on provider does not answer."""

    def wrapper(request: HttpRequest, provider_id: str) -> HttpResponse:
        try:
            return view(request, provider_id)
        except RequestException:
            detail = "The provider of single sign-on did not answer. Try again later, or use your password."
            return render(request, "error.html", {"title": "Could not sign in", "detail": detail}, status=502)

    return wrapper
