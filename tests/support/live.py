"""The product's own web server on the tests' database, and a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import client

QUIET = ["--disable-background-networking", "--disable-component-update", "--no-pings"]

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def web_server(django_db_setup):
    return client.port()


@pytest.fixture
def live(site, web_server):
    """The address of the running site."""
    from accounts import installation

    installation.remember_address(url := f"http://127.0.0.1:{web_server}")
    return url


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def browse(chromium, live, settings):
    """Opens a page, signed in as a caller or as a guest. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def browse(caller=None, path="/", **options):
        context = chromium.new_context(base_url=live, **options)
        context.set_default_timeout(20_000)
        contexts.append(context)
        if caller:
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": caller.signed_in().cookies[name].value, "url": live}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(path)
        return page

    yield browse
    for context in contexts:
        context.close()
    assert faults == []
