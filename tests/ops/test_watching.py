"""Metrics, logs, sessions and the settings for a public address."""

import json
import logging
import os
import subprocess
import sys

import pytest
from django.contrib.sessions.models import Session

from core.log_formatters import ContentFreeFormatter, JSONFormatter
from tests.support import server as real
from tests.support.client import Client
from tests.support.operations import try_to_sign_in


def test_metrics_need_their_token_and_name_routes_but_no_content(ada, settings):
    assert Client().get("/metrics").status_code == 404
    settings.METRICS_TOKEN = "watch"
    caller = Client(headers={"Authorization": f"Bearer {ada.token}"})
    note = ada.add("My kayak is called Juniper")["id"]
    caller.get(f"/api/v1/notes/{note}/?q=Juniper")
    caller.get("/Juniper/")
    assert [Client().get("/metrics").status_code, caller.get("/metrics").status_code] == [401, 401]
    shown = Client().get("/metrics", headers={"Authorization": "Bearer watch"}).text
    assert 'remembrancer_request_seconds_count{method="GET",route="/api/v1/notes/<uuid:id>/",status="200"}' in shown
    assert "remembrancer_notes 1.0" in shown
    assert not any(private in shown for private in ("Juniper", note, "ada@"))


@pytest.mark.parametrize("formatter", [JSONFormatter(), ContentFreeFormatter()])
@pytest.mark.parametrize(
    ("logger", "message"), [("chats.turns", "A turn failed."), ("a_library", "Not valid: Juniper")]
)
def test_a_log_line_has_an_errors_kind_but_not_its_words_or_a_librarys(formatter, logger, message):
    error = ValueError("Juniper")
    line = formatter.format(logging.LogRecord(logger, logging.ERROR, "x.py", 7, message, (), (ValueError, error, None)))
    assert "ValueError" in line
    assert "Juniper" not in line
    assert ("A turn failed." in line) == (logger == "chats.turns")


def test_a_copy_of_the_database_signs_nobody_in(ada, settings):
    browser = ada.signed_in()
    assert browser.get("/settings/").status_code == 200
    row = Session.objects.get()
    assert row.get_decoded() == {}
    browser.cookies[settings.SESSION_COOKIE_NAME] = row.session_key
    assert browser.get("/settings/").status_code == 302


def test_signing_out_ends_the_session_on_the_server(ada):
    ada.signed_in().post("/accounts/logout/")
    assert not Session.objects.exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("REMEMBRANCER_URL", "memory.example.org"),
        ("REMEMBRANCER_URL", "https://example.org/memory"),
        ("REMEMBRANCER_RATE_LIMIT", "many"),
        ("REMEMBRANCER_TRUSTED_PROXIES", "my-proxy"),
        ("REMEMBRANCER_LOG_FORMAT", "xml"),
        ("DATABASE_URL", "mysql://ada:hunter2@127.0.0.1/db"),
        ("REDIS_URL", "127.0.0.1:6379"),
    ],
)
def test_a_setting_that_makes_no_sense_is_named_with_what_was_expected(name, value):
    done = subprocess.run(
        [sys.executable, "-c", "import config.settings"], env=os.environ | {name: value}, capture_output=True, text=True
    )
    assert done.stderr.startswith(f"{name} should be")
    assert "hunter2" not in done.stderr


@pytest.mark.own_servers
@pytest.mark.parametrize("trusted", ["", "127.0.0.1"])
def test_a_public_address_gets_safe_settings_and_only_a_trusted_proxy_is_believed(install, trusted):
    public = {"REMEMBRANCER_URL": "https://memory.example.org", "REMEMBRANCER_TRUSTED_PROXIES": trusted}
    site = install(webs=1, workers=0, REMEMBRANCER_LOG_LEVEL="info", **public)
    site.start()
    page = real.Client(site.port).open("GET", "/accounts/login/", Host="memory.example.org")
    assert "Secure" in page.getheader("Set-Cookie")
    assert page.getheader("Strict-Transport-Security")
    assert real.Client(site.port).send("GET", "/healthz", Host="other.example.org")[0] == 400
    ada = site.person()
    ada.load(["I row on Sundays", "My oven shows Celsius"])
    assert ada.ok("GET", "notes/?page_size=1", Host="memory.example.org")["next"].startswith(
        "https://memory.example.org/"
    )

    # Ten failures a minute are allowed from one address. These claim to come from twelve.
    answers = [try_to_sign_in(site.port, f"p{n}@example.org", X_Forwarded_For=f"127.0.1.{n}")[1] for n in range(12)]
    assert ("Too many failed" in answers[-1]) == (not trusted)
    entries = [json.loads(line) for line in site.log.read_text().splitlines() if line.startswith("{")]
    assert {"route": "/api/v1/notes/", "status": 200}.items() <= next(
        e for e in entries if e.get("route") == "/api/v1/notes/"
    ).items()
