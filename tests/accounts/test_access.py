"""Tokens, the browser's sign-in, other origins and the rate limit."""

import time

import pytest

from accounts.models import Token
from tests.support.cast import LOCAL, Caller
from tests.support.client import Client
from tests.support.states import OVEN, ROWING

FRONTEND = "https://chat.example.org"


def test_only_a_hash_of_a_token_is_stored(ada):
    assert ada.token.removeprefix("rmb_") not in repr(list(Token.objects.values()))


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer rmb_unknown", "Bearer é", "Basic YTpi", "Bearer a b"])
def test_a_missing_or_malformed_token_is_a_401(site, header):
    response = Client().get("/api/v1/notes/", headers={"Authorization": header})
    assert (response.status_code, response.json()["code"]) == (401, "not_authenticated")


def test_each_scope_opens_its_own_calls(ada):
    note, chat = ada.add(OVEN)["id"], ada.chat()
    calls = {
        "list": ("GET", "notes/", None),
        "export": ("GET", "export/json/", None),
        "recall": ("POST", "recall/", {"query": "oven", "model": LOCAL}),
        "turn": ("POST", f"chats/{chat}/turns/", {"message": "Hello", "model": LOCAL}),
        "add": ("POST", "notes/", {"text": ROWING}),
        "edit": ("PATCH", f"notes/{note}/", {"pinned": True}),
        "settings": ("PATCH", "settings/", {"outside_models": "always"}),
        "erase": ("POST", "erase/", {"confirm": "DELETE", "scope": "all"}),
    }

    def open_to(scope):
        caller = Caller(ada.person, scope=scope)
        return [name for name, call in calls.items() if caller.send(*call).status_code != 403]

    assert open_to("agent") == []
    assert open_to("read") == ["list", "export", "recall"]
    assert open_to("chat") == ["recall", "turn", "add"]
    assert open_to("full") == list(calls)


def test_a_token_opens_no_page(ada):
    assert ada.send("GET", "/settings/tokens/").status_code == 302


def test_the_browsers_sign_in_works_but_not_from_a_forged_form(ada):
    client = Client(enforce_csrf_checks=True)
    client.force_login(ada.person)
    assert client.get("/api/v1/notes/").status_code == 200
    assert client.post("/api/v1/notes/", {"text": OVEN}, content_type="application/json").status_code == 403
    assert client.post("/settings/memory/notes/", {"text": OVEN}).status_code == 403
    assert ada.texts() == []


def test_only_a_named_origin_may_call_and_never_with_cookies(ada, settings):
    def preflight(origin, path="/api/v1/notes/"):
        return Client().options(path, headers={"Origin": origin, "Access-Control-Request-Method": "POST"}).headers

    assert "Access-Control-Allow-Origin" not in preflight(FRONTEND)
    settings.CORS_ALLOWED_ORIGINS = [FRONTEND]
    assert "authorization" in preflight(FRONTEND)["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in preflight(FRONTEND)
    assert ada.send("GET", "notes/", Origin=FRONTEND)["Access-Control-Allow-Origin"] == FRONTEND
    assert "Access-Control-Allow-Origin" not in preflight("https://other.example.org")
    assert "Access-Control-Allow-Origin" not in preflight(FRONTEND, "/settings/memory/")


def test_the_rate_limit_is_for_each_person_and_can_be_lifted(ada, stranger, settings, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    settings.RATE_LIMIT = 2
    assert [ada.send("GET", "status/").status_code for _ in range(2)] == [200, 200]
    refusal = Caller(ada.person).send("GET", "status/")
    assert (refusal.status_code, refusal.json()["code"]) == (429, "rate_limited")
    assert 0 < int(refusal["Retry-After"]) <= 60
    stranger.ok("GET", "status/")
    settings.RATE_LIMIT = 0
    ada.ok("GET", "status/")


def test_answers_are_never_cached_and_pages_allow_only_the_sites_own_scripts(ada):
    assert ada.send("GET", "notes/")["Cache-Control"] == "no-store"
    policy = ada.signed_in().get("/settings/memory/")["Content-Security-Policy"]
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy
