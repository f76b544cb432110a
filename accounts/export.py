from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount

from accounts.actor import Actor
from accounts.models import AuditEntry, Person, Token

MODELS = [Person, Token, EmailAddress, Authenticator, SocialAccount, AuditEntry]


def account(actor: Actor) -> dict[str, Any]:
    person = actor.person
    return {
        "id": person.pk,
        "email": person.email,
        "role": "owner" if person.is_owner else "member",
        "plan": person.plan.name,
        "time_zone": person.time_zone,
        "created_at": person.created_at,
        "last_sign_in": person.last_login,
        "addresses": list(EmailAddress.objects.filter(user=person).values("email", "verified")),
        "second_factors": list(Authenticator.objects.filter(user=person).values("type", "created_at", "last_used_at")),
        "single_sign_on": list(SocialAccount.objects.filter(user=person).values("provider", "uid", "extra_data")),
        "owner_actions_about_you": list(AuditEntry.objects.filter(subject=person.email).values("at", "action")),
        "tokens": [
            {
                "name": token.name,
                "scope": token.scope,
                "project": token.project_id,
                "shared_app": token.shared_app_id is not None,
                "learns": token.learns,
                "local": token.local,
                "send_outside": token.send_outside,
                "created_at": token.created_at,
                "last_used_on": token.last_used_on,
            }
            for token in person.tokens.order_by("created_at")
        ],
    }
