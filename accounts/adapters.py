"""Fits django-allauth to this site."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from accounts import invitations
from accounts.models import Installation, Invitation, Person
from core.master_key import unwrap, wrap

UNSAID = {"account/messages/logged_in.txt", "account/messages/logged_out.txt"}
log = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return Installation.current().open_sign_up

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Someone who has only single sign-on has nothing to be asked for."""
        can_be_asked = bool(self.get_reauthentication_methods(self.request.user))
        return can_be_asked and super().is_reauthentication_required(app=app, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """The page answers as usual when this fails, or it would tell which addresses have an account."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            log.exception("A mail could not be sent. Check REMEMBRANCER_MAIL_URL.")

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in UNSAID:
            super().add_message(request, level, message_template, *args, **kwargs)


class TwoFactorAdapter(DefaultMFAAdapter):
    """Keeps each authenticator's secret under the master key."""

    def encrypt(self, text: str) -> str:
        return wrap(text)

    def decrypt(self, encrypted_text: str) -> str:
        return unwrap(encrypted_text)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    """Makes an account for someone who is invited. It never opens an existing account by its address."""

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return Installation.current().open_sign_up or _invitation_for(sociallogin) is not None

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Person:
        if invitation := _invitation_for(sociallogin):
            sociallogin.user.is_owner, sociallogin.user.plan_id = invitation.as_owner, invitation.plan_id
            invitation.delete()
        return super().save_user(request, sociallogin, form)


def _invitation_for(login: SocialLogin) -> Invitation | None:
    verified = [address.email.lower() for address in login.email_addresses if address.verified]
    return invitations.open_invitations().filter(email__in=verified).first()
