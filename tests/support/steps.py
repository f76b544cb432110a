"""Steps that many walks through the pages share."""

from playwright.sync_api import expect

from tests.support.cast import PASSWORD

MEMORY = "/settings/memory/"


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def follow(within, name):
    within.get_by_role("link", name=name, exact=True).first.click()


def field(within, label):
    return within.get_by_label(label, exact=True)


def expect_heading(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


def expect_notice(page, text):
    expect(page.locator("#notice")).to_contain_text(text)


def expect_notes(page, *texts):
    expect(page.locator(".notes p[id^=text-]")).to_have_text(list(texts))


def row_of(page, text):
    return page.locator(".notes li").filter(has=page.get_by_text(text, exact=True))


def confirm(page, button, typed="DELETE"):
    """Press a button that asks for DELETE, and answer it."""
    if not page.get_by_role("dialog").is_visible():
        press(page, button)
    field(page, "Type DELETE to confirm").fill(typed)
    press(page.get_by_role("dialog"), button)


def sign_in(page, email="ada@example.org", password=PASSWORD):
    field(page, "E-mail address").fill(email)
    field(page, "Password").fill(password)
    press(page, "Sign in")
