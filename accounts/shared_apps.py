"""Chat apps that many people share, and each person's consent to one."""

import secrets

from allauth.account.models import EmailAddress
from django.db import transaction

from accounts import tokens
from accounts.actor import Actor
from accounts.models import Person, SharedApp, Token
from accounts.signals import app_learning_withdrawn
from core.exceptions import Forbidden, NotFound, Refusal

PREFIX = "rmbapp_"


def new_key() -> str:
    return PREFIX + secrets.token_urlsafe(32)


def authenticate(key: str) -> SharedApp | None:
    return SharedApp.objects.filter(digest=tokens.digest(key)).first() if key.startswith(PREFIX) else None


def actor_for(app: SharedApp, address: str) -> Actor | None:
    """Return the person with this address, if they have allowed the app."""
    if not (address and address.isprintable()):
        return None
    consent = app.consents.select_related("person").filter(person__email=address.lower()).first()
    if consent and consent.person.is_active:
        return tokens.use(consent)
    if Person.objects.filter(email=address.lower(), is_active=False).exists():
        raise Forbidden("This account is suspended.")
    return None


def may_allow(person: Person) -> bool:
    """Require a verified address.

    Apps identify people by it, so someone who used another's would get their messages.
    """
    return EmailAddress.objects.filter(user=person, email=person.email, verified=True).exists()


@transaction.atomic
def allow(actor: Actor, app_id: int, allowed: bool, learns: bool) -> None:
    app = SharedApp.objects.select_for_update().filter(pk=app_id).first()
    if app is None:
        raise NotFound("app")
    consent = app.consents.filter(person=actor.person)
    if not allowed:
        consent.delete()
    elif not may_allow(actor.person):
        raise Refusal("unconfirmed", "Your e-mail address has not been confirmed. An owner can confirm it for you.")
    elif not consent.update(learns=learns):
        tokens.issue(actor.person, app.name, Token.Scope.CHAT, shared_app=app, learns=learns)
    elif not learns:
        app_learning_withdrawn.send(Token, instance=consent.get())
