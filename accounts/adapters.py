"""The adapters that configure django-allauth for this site."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from accounts import invitations
from accounts.models import Installation, Invitation, Person
from core.master_key import unwrap, wrap

SUPPRESSED_MESSAGES = {"account/messages/logged_in.txt", "account/messages/logged_out.txt"}
log = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return Installation.current().open_sign_up

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def set_password(self, user: Any, password: str) -> None:
        """Save only the password. Saving the whole row would undo a suspension made while it was being hashed."""
        user.set_password(password)
        user.save(update_fields=["password"])

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """A person who uses only single sign-on has no password or code to enter again."""
        has_method = bool(self.get_reauthentication_methods(self.request.user))
        return has_method and super().is_reauthentication_required(app=app, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A failure is only logged, because an error page would reveal which addresses have an account."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            log.exception("A mail could not be sent. Check REMEMBRANCER_MAIL_URL.")

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in SUPPRESSED_MESSAGES:
            super().add_message(request, level, message_template, *args, **kwargs)


class PasswordLinkTokenGenerator(PasswordResetTokenGenerator):
    """Signs password links with the person's suspension count, so that a suspension invalidates earlier links."""

    def make_token(self, user: Any) -> str:
        return self._generator_for(user).make_token(user)

    def check_token(self, user: Any, token: str | None) -> bool:
        return user is not None and self._generator_for(user).check_token(user, token)

    def _generator_for(self, person: Person) -> PasswordResetTokenGenerator:
        from allauth.account.forms import EmailAwarePasswordResetTokenGenerator  # That module imports this class.

        generator = EmailAwarePasswordResetTokenGenerator()
        if person.suspension_count:
            generator.key_salt += f" suspension {person.suspension_count}"
        return generator


class TwoFactorAdapter(DefaultMFAAdapter):
    """Encrypts each authenticator's secret with the master key."""

    def encrypt(self, text: str) -> str:
        return wrap(text)

    def decrypt(self, encrypted_text: str) -> str:
        return unwrap(encrypted_text)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    """Makes an account for someone who is invited. A matching address never signs in to an existing account."""

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return Installation.current().open_sign_up or _invitation_for(sociallogin) is not None

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Person:
        invitation = _invitation_for(sociallogin)
        if invitation and invitations.claim(invitation):
            sociallogin.user.is_owner, sociallogin.user.plan_id = invitation.as_owner, invitation.plan_id
        elif not Installation.current().open_sign_up:
            raise PermissionDenied
        return super().save_user(request, sociallogin, form)


def _invitation_for(login: SocialLogin) -> Invitation | None:
    verified = [address.email.lower() for address in login.email_addresses if address.verified]
    return invitations.open_invitations().filter(email__in=verified).first()
