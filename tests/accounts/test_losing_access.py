"""Losing the owner's role, or being suspended, ends what it granted."""

import pytest
from allauth.account.adapter import get_adapter
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from playwright.sync_api import expect

from accounts import invitations, people
from accounts.models import Invitation
from tests.accounts.test_signing_in import LOGIN, choose_password, code_for
from tests.support.cast import Caller, PersonFactory
from tests.support.looks import assert_usable
from tests.support.steps import confirm, expect_heading, field, press, sign_in
from tests.support.talking import choose


@pytest.fixture
def second_owner(owner):
    return Caller(PersonFactory(email="second@example.org", is_owner=True))


@pytest.fixture
def switch(owner, browse):
    """The first owner sets a switch on someone's page, to each of the values in turn."""
    page = browse(owner)

    def switch(caller, label, *values):
        for value in values:
            page.goto(f"/console/people/{caller.person.pk}/")
            field(page, label).set_checked(value)
            press(page, "Save")
            expect_heading(page, "People")

    return switch


def invite(page, email):
    field(page, "E-mail address").fill(email)
    field(page, "As an owner").check()
    press(page, "Make invitation link")
    return page.get_by_role("textbox", name="Invitation link").input_value()


@pytest.mark.parametrize("how", ["removed", "suspended", "no longer an owner"])
def test_an_invitation_ends_with_its_makers_role_and_does_not_come_back(how, owner, second_owner, switch, browse):
    ended = invite(browse(second_owner, "/console/people/"), "friend@example.org")
    kept = invite(page := browse(owner, "/console/people/"), "colleague@example.org")
    expect(page.get_by_text("As an owner · invited by second@example.org")).to_be_visible()
    assert_usable(page)
    if how == "removed":
        page.goto(f"/console/people/{second_owner.person.pk}/")
        confirm(page, "Remove account")
        expect_heading(page, "People")
    elif how == "suspended":
        switch(second_owner, "Suspended", True, False)
    else:
        switch(second_owner, "Owner", False, True)
    expect_heading(browse(None, ended), "This link no longer works")
    expect_heading(browse(None, kept), "Create your account")


def test_the_first_owners_link_ends_when_an_owner_is_made_another_way(site):
    invitations.first_owner_link()
    PersonFactory(is_owner=True)
    assert not Invitation.objects.exists()


def test_each_suspension_signs_browsers_out_for_good_and_tokens_work_again(ada, switch, browse):
    page = browse(ada, "/settings/")
    for _ in range(2):
        switch(ada, "Suspended", True, False)
        page.goto("/settings/")
        expect_heading(page, "Sign in")
        assert ada.texts() == []
        sign_in(page)
        expect(field(page, "Time zone")).to_be_visible()


def test_a_suspension_ends_a_sign_in_that_waits_for_its_second_factor(ada, switch, browse):
    TOTP.activate(ada.person, key := generate_totp_secret())
    sign_in(page := browse(None, LOGIN))
    expect(field(page, "Code")).to_be_visible()
    switch(ada, "Suspended", True, False)
    field(page, "Code").fill(code_for(key))
    press(page, "Sign in")
    expect(field(page, "Password")).to_be_visible()
    page.goto("/settings/")
    expect_heading(page, "Sign in")


def test_a_suspension_ends_earlier_password_links_even_if_they_are_open(ada, switch, browse):
    opened = browse(None, link := people.password_link(ada.person))
    switch(ada, "Suspended", True, False)
    expect_heading(browse(None, link), "This link no longer works")
    choose_password(opened)
    expect_heading(opened, "This link no longer works")
    choose_password(page := browse(None, people.password_link(ada.actor.person)))
    expect_heading(page, "Memory")


def test_a_password_change_under_way_does_not_lift_a_suspension(ada, switch):
    read_before = ada.actor.person
    switch(ada, "Suspended", True)
    get_adapter().set_password(read_before, "another long passphrase")
    assert not ada.actor.person.is_active


def test_a_former_owner_loses_the_console_the_admin_and_org(second_owner, switch, browse):
    theirs = browse(second_owner, "/console/")
    switch(second_owner, "Owner", False)
    for path in ("/console/", "/admin/"):
        theirs.goto(path)
        expect_heading(theirs, "Not allowed")
    assert second_owner.refused("GET", "org/") == second_owner.refused("GET", "org/connections/") == "forbidden"


@pytest.mark.parametrize("how", ["no longer an owner", "closed their account"])
def test_an_apps_key_ends_with_its_makers_role_and_a_new_one_keeps_the_consents(
    how, owner, second_owner, ada, switch, browse, talk
):
    def key_on(page):
        return talk(page.get_by_role("textbox", name="The app's key").input_value(), X_User_Email="ada@example.org")

    theirs = browse(second_owner, "/console/apps/")
    field(theirs, "Name").fill("Team chat")
    press(theirs, "Make its key")
    old = key_on(theirs)
    ada.add("My oven shows Celsius")
    choose(ada, "allowed")
    assert "Celsius" in old.say("Hello", X_Chat_Id="one")

    if how == "no longer an owner":
        switch(second_owner, "Owner", False, True)
    else:
        second_owner.signed_in().post("/settings/data/close/", {"confirm": "DELETE"})
    assert old.post("Hello").status_code == 401
    page = browse(owner, "/console/apps/")
    expect(page.get_by_text("Its key has ended")).to_be_visible()
    assert_usable(page)
    press(page, "New key")
    press(page, "Make a new key")
    new = key_on(page)
    assert "Celsius" in new.say("Hello again", X_Chat_Id="one")
    assert new.chat == old.chat
