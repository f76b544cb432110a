from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from accounts import invitations
from accounts.models import AuditEntry, Invitation, Person, Plan
from accounts.tasks import heartbeat
from tests.support.cast import PASSWORD
from tests.support.looks import assert_usable
from tests.support.states import OVEN
from tests.support.steps import confirm, expect_heading, expect_notice, field, follow, press, sign_in


def menu(page, name):
    follow(page.get_by_role("navigation", name="Console"), name)


def test_the_overview_counts_and_says_whether_the_worker_is_alive(owner, ada, browse):
    ada.add(OVEN)
    page = browse(owner)
    follow(page, "Console")
    expect(page.locator(".tiles dd")).to_have_text(["2", "2", "1", "0"])
    expect(page.get_by_text("1 in 30 days")).to_be_visible()
    worker = page.locator(".setting").filter(has=page.get_by_text("Worker", exact=True))
    expect(worker).to_contain_text("Needs attention")
    assert_usable(page)
    heartbeat()
    page.reload()
    expect(worker).to_contain_text("Fine")


def test_someone_who_is_no_owner_has_no_console(ada, browse):
    page = browse(ada)
    expect(page.get_by_role("link", name="Console")).to_have_count(0)
    for path in ("/console/", "/admin/"):
        page.goto(path)
        expect_heading(page, "Not allowed")


def test_the_owners_switches_take_effect_and_are_logged(owner, ada, browse):
    page = browse(owner, "/console/settings/")
    for label in ("Memory for everyone", "Notes to outside models", "New accounts start with memory"):
        field(page, label).uncheck()
    field(page, "Note limit").fill("50")
    assert_usable(page)
    press(page, "Save")
    expect_notice(page, "Saved")
    assert ada.turn("Hello")["withheld"] == "owner_off"
    assert ada.ok("GET", "settings/").items() >= {"note_limit": 50, "allow_outside_models": False}.items()
    menu(page, "Log")
    expect(page.get_by_text("note limit to 50")).to_be_visible()
    assert_usable(page)


def test_a_plan_is_made_and_someone_is_invited_to_it(owner, browse):
    page = browse(owner, "/console/plans/")
    assert_usable(page)
    follow(page, "New plan")
    field(page, "Name").fill("Small")
    field(page, "Note limit").fill("20")
    for time in ("for 30 days", "for 90 days", "until deleted"):
        field(page, f"Offers keeping memories {time}").uncheck()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("at least one")
    assert_usable(page)
    field(page, "Offers keeping memories for 30 days").check()
    press(page, "Save")
    menu(page, "People")
    field(page, "E-mail address").fill("new@example.org")
    field(page, "Plan").select_option("Small")
    press(page, "Make invitation link")
    invited = browse(None, page.get_by_role("textbox", name="Invitation link").input_value())
    assert_usable(page)

    expect(field(invited, "E-mail address")).to_be_disabled()
    field(invited, "Password").fill(PASSWORD)
    press(invited, "Create account")
    expect(field(invited, "How long to keep memories").locator("option")).to_have_text(["30 days"])

    menu(page, "Plans")
    follow(page, "Small")
    press(page, "Delete plan")
    expect_notice(page, "Move this plan's people")


def test_a_withdrawn_or_old_invitation_opens_nothing(owner, browse):
    old = invitations.invite("old@example.org")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    withdrawn = invitations.invite("new@example.org")
    page = browse(owner, "/console/people/")
    press(page, "Withdraw the invitation for new@example.org")
    expect_notice(page, "withdrawn")
    for link in (old, withdrawn):
        page.goto(link)
        expect_heading(page, "This link no longer works")


def test_suspending_closes_every_door_until_it_is_lifted_and_removing_erases(owner, ada, browse):
    ada.add(OVEN)
    hers, page = browse(ada, "/settings/"), browse(owner, "/console/people/")

    def suspend(suspended):
        follow(page, "ada@example.org")
        field(page, "Suspended").set_checked(suspended)
        press(page, "Save")
        expect_heading(page, "People")

    suspend(True)
    assert ada.refused("GET", "notes/") == "not_authenticated"
    hers.reload()
    sign_in(hers)
    expect_heading(hers, "This account is suspended")
    suspend(False)
    assert ada.texts() == [OVEN]

    follow(page, "ada@example.org")
    assert_usable(page)
    confirm(page, "Remove account")
    expect_notice(page, "removed")
    menu(page, "Log")
    expect(page.get_by_text("Removed an account")).to_be_visible()
    assert "ada@" not in page.content()
    assert ada.refused("GET", "notes/") == "not_authenticated"


def test_the_last_owner_stays_until_there_is_another(owner, ada, browse):
    own = f"/console/people/{owner.person.pk}/"
    page = browse(owner)
    for path, attempt in [
        (own, lambda: (field(page, "Owner").uncheck(), press(page, "Save"))),
        (own, lambda: (field(page, "Suspended").check(), press(page, "Save"))),
        (own, lambda: confirm(page, "Remove account")),
        ("/settings/data/", lambda: confirm(page, "Close account")),
    ]:
        page.goto(path)
        attempt()
        expect(page.get_by_role("alert")).to_contain_text("needs an owner")
    assert not AuditEntry.objects.exists()
    for person, is_owner in ((ada.person, True), (owner.person, False)):
        page.goto(f"/console/people/{person.pk}/")
        field(page, "Owner").set_checked(is_owner)
        press(page, "Save")
        expect_heading(page, "People" if is_owner else "Memory")
    assert [person.email for person in Person.objects.filter(is_owner=True)] == ["ada@example.org"]


def test_the_admin_shows_accounts_plans_and_the_log_and_changes_a_plan(owner, ada, browse):
    plus = Plan.objects.create(name="Plus")
    page = browse(owner, "/admin/")
    expect(page.locator("#content-main th[scope=row]")).to_have_text(["Owner actions", "People", "Plans"])
    follow(page, "People")
    assert_usable(page)
    follow(page, "ada@example.org")
    expect(page.locator("#person_form :is(input, select, textarea):visible:not([type=submit])")).to_have_count(1)
    page.locator("#id_plan").select_option("Plus")
    press(page, "Save")
    expect(page.get_by_text("was changed successfully")).to_be_visible()
    assert ada.actor.person.plan == plus
    assert AuditEntry.objects.get().action == "Changed the plan to Plus"


def test_neither_console_nor_admin_gives_a_way_into_an_account(owner, ada):
    client, before = owner.signed_in(), Person.objects.values().get(pk=ada.person.pk)
    takeover = {"plan": ada.person.plan_id, "email": "mine@example.org", "password": "x", "password1": "x"}
    for path in ("/console/people/{}/", "/admin/accounts/person/{}/change/", "/admin/accounts/person/{}/password/"):
        client.post(path.format(ada.person.pk), takeover)
    assert Person.objects.values().get(pk=ada.person.pk) == before
    assert client.get("/admin/accounts/person/?password__startswith=md5").status_code == 400
    assert "already an account" in client.post("/console/people/", {"email": "ADA@example.org"}).text
