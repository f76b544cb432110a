"""Every model is exported and erased with its person, or is exempt with a reason."""

import pytest
from django.apps import apps
from django.db import connection

from accounts.export_registry import SECTIONS
from tests.support.walking import MARK, Furnished, everything, goes_with_a_person, rows_of, state

NOT_ABOUT_A_PERSON = {
    "accounts.Installation": "The owner's settings.",
    "core.PendingRewrite": "The name of a table.",
    "accounts.ClockJump": "Two readings of the clock.",
    "core.KeyCheck": "A constant under the master key.",
    "accounts.Plan": "The owner's.",
    "accounts.SharedApp": "The owner's. A person's consent to one is a token.",
    "providers.Connection": "The owner's.",
    "auth.Group": "Unused.",
    "auth.Permission": "Unused.",
    "contenttypes.ContentType": "Django's list of models.",
    "socialaccount.SocialApp": "Unused: providers come from the environment.",
}
NOT_EXPORTED = {
    "accounts.Keyring": "A key.",
    "accounts.Invitation": "It is for someone who has no account yet.",
    "core.JobLease": "It says only that a job is running.",
    "account.EmailConfirmation": "Unused: confirmation links are signed, not stored.",
    "admin.LogEntry": "It names only plans, and the owner's log has the same.",
    "sessions.Session": "A credential.",
    "socialaccount.SocialToken": "Unused: the provider's tokens are not stored.",
}
NO_CASCADE = {
    "core.JobLease": "It holds only an id, and lapses within a minute.",
    "accounts.AuditEntry": "The entry stays, and the address in it is blanked.",
    "sessions.Session": "It holds an id that opens nothing once the account is gone, and runs out in two weeks.",
}
MODELS = {model._meta.label: model for model in apps.get_models()}
EXPORTED = {model._meta.label for holding in SECTIONS.values() for model in holding.models}


def test_each_model_is_exported_or_exempt():
    """If this fails, register the model in `accounts.export_registry`, or give the reason above."""
    assert MODELS.keys() - EXPORTED == NOT_ABOUT_A_PERSON.keys() | NOT_EXPORTED.keys()


def test_each_model_is_erased_with_its_person_or_exempt():
    staying = {label for label, model in MODELS.items() if not goes_with_a_person(model)}
    assert staying == NOT_ABOUT_A_PERSON.keys() | NO_CASCADE.keys()


def test_the_account_export_holds_every_text(site, work):
    exported = Furnished.make(work).caller.signed_in().get("/settings/data/export/").content.decode()
    for word in ("app", "project", "instructions", "one", "two", "title", "harbour", "answer"):
        assert f"{MARK} {word}" in exported


def test_no_column_holds_a_text_in_the_clear(site, work):
    Furnished.make(work)
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            cells = [bytes(cell) if isinstance(cell, memoryview) else cell for row in cursor.fetchall() for cell in row]
            assert MARK not in repr(cells).lower(), table


@pytest.mark.parametrize("by", ["the person", "an owner"])
def test_erasing_an_account_leaves_no_row_of_it_and_spares_the_others(by, owner, work):
    person, other = Furnished.make(work).caller, Furnished.make(work).caller.person
    console, page = owner.signed_in(), f"/console/people/{person.person.pk}/"
    console.post(page, {"plan": person.person.plan_id, "is_owner": "on"})
    person.ok("PATCH", "org/", {"note_limit": 200})
    theirs, others = state(rows_of(person.person)), state(rows_of(other))

    client, path = (console, f"{page}remove/") if by == "an owner" else (person.signed_in(), "/settings/data/close/")
    client.post(path, {"confirm": "DELETE"})

    left = everything()
    assert not theirs.keys() & left.keys()
    assert str(person.person.pk) not in repr(left)
    assert person.person.email not in repr(left)
    assert state(rows_of(other)) == others
