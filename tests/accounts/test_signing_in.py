import base64
import io
import re
import runpy
import time

import pytest
from allauth.mfa.models import Authenticator
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.core.management import call_command
from playwright.sync_api import expect

from accounts import invitations
from accounts.models import Person
from console import actions
from tests.support import identity_provider
from tests.support.cast import PASSWORD
from tests.support.looks import assert_usable
from tests.support.server import free_port
from tests.support.steps import expect_heading, field, follow, press, sign_in

LOGIN = "/accounts/login/"


def code_for(key):
    return TOTP(base64.b32decode(key), 6, SHA1(), 30, enforce_key_length=False).generate(time.time()).decode()


def choose_password(page):
    for label in ("New password", "New password (again)"):
        field(page, label).fill("another long passphrase")
    press(page, "Set password")


def test_the_first_owners_link_works_once(site, browse):
    link = invitations.first_owner_link()
    page = browse(None, link, timezone_id="Europe/Lisbon")
    field(page, "E-mail address").fill("First@Example.org")
    field(page, "Password").fill("password12")
    press(page, "Create account")
    expect(page.get_by_role("alert")).to_contain_text("too common")
    assert_usable(page)
    field(page, "Password").fill(PASSWORD)
    press(page, "Create account")
    expect_heading(page, "Memory")
    assert list(Person.objects.values_list("email", "is_owner", "time_zone")) == [
        ("first@example.org", True, "Europe/Lisbon")
    ]
    expect_heading(browse(None, link), "This link no longer works")
    assert invitations.first_owner_link() is None


def test_guessing_at_a_password_is_throttled(ada, browse):
    page = browse(None, LOGIN)
    for _ in range(5):
        sign_in(page, password="a wrong guess")
        expect(page.get_by_role("alert")).to_contain_text("not correct")
    assert_usable(page)
    sign_in(page)
    expect(page.get_by_role("alert")).to_contain_text("Too many")


def test_sign_up_is_by_invitation_unless_the_owner_opens_it(owner, browse):
    page = browse(None, "/accounts/signup/")
    expect_heading(page, "Accounts are by invitation")
    owner.ok("PATCH", "org/", {"open_sign_up": True})
    page.goto(LOGIN)
    follow(page, "Create an account")
    field(page, "E-mail address").fill("new@example.org")
    field(page, "Password").fill(PASSWORD)
    assert_usable(page)
    press(page, "Create account")
    expect(field(page, "About me")).to_be_visible()
    assert not Person.objects.get(email="new@example.org").is_owner


def test_two_factor_guards_the_site_and_the_admin_until_it_is_switched_off(owner, browse):
    page = browse(owner, "/settings/")
    follow(page, "Set up two-factor")
    follow(page, "Set up")
    field(page, "Password").fill(PASSWORD)
    press(page, "Confirm")
    key = field(page, "Or type this key into the app").input_value()
    assert_usable(page)
    field(page, "Authenticator code").fill(code_for(key))
    press(page, "Switch on")
    recovery_code = page.locator("#codes").inner_text().split()[0]
    assert_usable(page)
    assert key not in str(list(Authenticator.objects.values("data")))

    other = browse(None, "/admin/")
    sign_in(other, "owner@example.org")
    field(other, "Code").fill("000000")
    press(other, "Sign in")
    expect(other.get_by_role("alert")).to_contain_text("Incorrect code")
    assert_usable(other)
    field(other, "Code").fill(recovery_code)
    press(other, "Sign in")
    expect(other.locator("#site-name")).to_have_text("Remembrancer admin")

    page.goto("/accounts/2fa/")
    expect(page.get_by_text("9 left")).to_be_visible()
    follow(page, "Switch off")
    press(page, "Switch off")
    expect(page.get_by_role("link", name="Set up", exact=True)).to_be_visible()
    assert not Authenticator.objects.exists()


def test_a_password_is_reset_by_mail(ada, browse, settings, mailoutbox):
    settings.MAIL_URL = "smtp://127.0.0.1"
    page = browse(None, LOGIN)
    for address in ("nobody@example.org", "ada@example.org"):
        page.goto(LOGIN)
        follow(page, "Forgot your password?")
        field(page, "E-mail address").fill(address)
        press(page, "Send link")
        expect_heading(page, "Check your e-mail")
    [mail] = mailoutbox
    page.goto(link := re.search(r"http\S+", mail.body)[0])
    assert_usable(page)
    choose_password(page)
    expect_heading(page, "Memory")
    expect_heading(browse(None, link), "This link no longer works")


def test_a_mail_server_that_is_down_is_logged_and_gives_no_address_away(ada, client, settings, caplog):
    settings.MAIL_URL, settings.EMAIL_BACKEND = "smtp://127.0.0.1", "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    assert client.post("/accounts/password/reset/", {"email": "ada@example.org"}).status_code == 302
    assert "could not be sent" in caplog.text


def test_without_mail_a_password_is_reset_by_a_command(ada, browse):
    page = browse(None, LOGIN)
    follow(page, "Forgot your password?")
    expect(page.get_by_text("remembrancer resetpassword")).to_be_visible()
    call_command("resetpassword", "Ada@example.org", stdout=(printed := io.StringIO()))
    page.goto(printed.getvalue().split()[-1])
    choose_password(page)
    expect_heading(page, "Memory")


@pytest.fixture
def vouch(site, settings, monkeypatch):
    """Sets single sign-on up as an owner does, and tells the provider who is at the browser."""
    with identity_provider.running() as server:
        for name, value in {
            "URL": server.url,
            "CLIENT_ID": identity_provider.CLIENT,
            "CLIENT_SECRET": "s",
            "NAME": "Acme",
        }.items():
            monkeypatch.setenv(f"REMEMBRANCER_OIDC_{name}", value)
        configured = runpy.run_path(settings.BASE_DIR / "config" / "settings.py")
        for name in ("OIDC_URL", "SOCIALACCOUNT_PROVIDERS", "CONTENT_SECURITY_POLICY"):
            setattr(settings, name, configured[name])

        def vouch(email, verified=True):
            server.claims = {"sub": f"id of {email}", "email": email, "email_verified": verified}

        yield vouch


def single_sign_on(browse):
    page = browse(None, LOGIN)
    press(page, "Continue with Acme")
    return page


def test_single_sign_on_makes_an_account_only_for_an_invited_and_verified_address(owner, vouch, browse):
    vouch("new@example.org")
    expect_heading(single_sign_on(browse), "Accounts are by invitation")
    invitations.invite("new@example.org")
    vouch("new@example.org", verified=False)
    expect_heading(single_sign_on(browse), "Accounts are by invitation")
    vouch("new@example.org")
    for _ in range(2):
        expect_heading(page := single_sign_on(browse), "Memory")
    assert not invitations.open_invitations().exists()
    page.goto("/accounts/2fa/totp/activate/")
    expect_heading(page, "Set up two-factor sign-in")
    Person.objects.filter(email="new@example.org").update(is_active=False)
    expect_heading(single_sign_on(browse), "This account is suspended")


def test_single_sign_on_does_not_honour_the_invitation_of_a_former_owner(owner, ada, vouch, browse):
    actions.change_person(owner.actor, ada.person.pk, is_owner=True)
    actions.invite(ada.actor, "new@example.org", as_owner=True)
    actions.change_person(owner.actor, ada.person.pk, is_owner=False)
    vouch("new@example.org")
    expect_heading(single_sign_on(browse), "Accounts are by invitation")


def test_single_sign_on_opens_an_existing_account_only_once_its_person_has_connected_it(ada, owner, vouch, browse):
    vouch("ada@example.org")
    expect_heading(single_sign_on(browse), "Accounts are by invitation")
    owner.ok("PATCH", "org/", {"open_sign_up": True})
    expect_heading(single_sign_on(browse), "Create your account")
    page = browse(ada, "/settings/")
    follow(page, "Manage single sign-on")
    press(page, "Connect Acme")
    expect(page.get_by_role("button", name="Disconnect")).to_be_visible()
    assert_usable(page)
    expect_heading(single_sign_on(browse), "Memory")
    assert Person.objects.count() == 2


def test_a_provider_that_does_not_answer_is_named(vouch, browse, settings):
    app = settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APP"]
    app["settings"]["server_url"] = f"http://127.0.0.1:{free_port()}"
    expect_heading(single_sign_on(browse), "Could not sign in")
