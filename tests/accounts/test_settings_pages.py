import json

from playwright.sync_api import expect

from accounts.models import Person
from tests.support.cast import PASSWORD
from tests.support.looks import assert_usable
from tests.support.server import Client
from tests.support.states import KAYAK, OVEN
from tests.support.steps import MEMORY, confirm, expect_heading, expect_notice, field, follow, press, sign_in


def test_a_token_is_shown_once_works_where_it_was_told_and_is_revoked(ada, browse, web_server):
    ada.add(OVEN)
    ada.add(KAYAK, project=ada.project())
    page = browse(ada)
    follow(page, "Tokens")
    field(page, "Name").fill("Reader")
    field(page, "It may").select_option("read")
    field(page, "It works in").select_option("Only Harbour")
    press(page, "Create token")
    app = Client(web_server, page.get_by_role("textbox", name="Your new token").input_value())
    assert_usable(page)
    assert [note["text"] for note in app.ok("GET", "notes/")["results"]] == [KAYAK]
    follow(page, "Tokens")
    expect(page.get_by_text("Read · only in Harbour")).to_be_visible()
    assert app.token not in page.content()
    press(page, "Revoke Reader")
    expect_notice(page, "revoked")
    assert app.send("GET", "notes/")[0] == 401


def test_changing_the_password_signs_out_other_browsers(ada, browse):
    page, other = browse(ada, "/settings/"), browse(ada, "/settings/")
    assert_usable(page)
    follow(page, "Change password")
    field(page, "Current password").fill(PASSWORD)
    for label in ("New password", "New password (again)"):
        field(page, label).fill("another long passphrase")
    assert_usable(page)
    press(page, "Change password")
    expect_heading(page, "Profile and sign-in")
    other.reload()
    sign_in(other, password="another long passphrase")
    expect_heading(other, "Profile and sign-in")


def test_the_time_zone_is_saved_and_signing_out_ends_the_session(ada, browse):
    page = browse(ada, "/settings/")
    field(page, "Time zone").select_option("Asia/Tokyo")
    press(page, "Save time zone")
    expect_notice(page, "saved")
    expect(field(page, "Time zone")).to_have_value("Asia/Tokyo")
    assert ada.ok("GET", "settings/")["time_zone"] == "Asia/Tokyo"
    press(page, "Sign out")
    expect_heading(page, "Sign in")
    page.goto(MEMORY)
    expect(page.get_by_role("link", name="Sign in to use memory")).to_be_visible()


def test_the_account_is_exported_and_closed(ada, browse):
    ada.add(OVEN)
    page = browse(ada)
    follow(page, "Your data")
    assert_usable(page)
    with page.expect_download() as download:
        follow(page, "Export account")
    exported = json.loads(download.value.path().read_text())
    assert (exported["account"]["email"], exported["memory"]["notes"][0]["note"]["text"]) == ("ada@example.org", OVEN)
    confirm(page, "Close account")
    expect_notice(page, "Your account is closed")
    assert not Person.objects.exists()


def test_the_apis_page_lists_its_calls(site, browse):
    page = browse(None, "/api/v1/docs/")
    expect(page.locator('[data-path="/api/v1/recall/"]')).to_be_visible()
