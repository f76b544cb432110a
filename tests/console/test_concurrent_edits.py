"""A form or a PATCH call changes only what was changed in it, whatever has been saved elsewhere in the meantime."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection as database
from playwright.sync_api import expect

from accounts.models import AuditEntry, Installation, Person, Plan, SharedApp
from providers import discovery
from providers.models import Connection
from tests.support.steps import expect_heading, expect_notice, field, press


def save(page, changes, button="Save"):
    for label, value in changes.items():
        control = field(page, label)
        if isinstance(value, bool):
            control.set_checked(value)
        elif control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(value)
        else:
            control.fill(value)
    with page.expect_navigation():
        press(page, button)


@pytest.fixture
def two_tabs(owner, browse):
    return lambda path: (browse(owner, path), browse(owner, path))


@pytest.fixture
def connection(owner, model_server):
    fields = {"name": "Home", "base_url": model_server.url, "location": "local", "api_key": "sk-quince"}
    return owner.ok("POST", "org/connections/", fields)["id"]


@pytest.fixture
def other_host(model_server):
    return model_server.url.replace("127.0.0.1", "localhost")


def test_settings_even_after_the_form_comes_back_with_an_error(owner, two_tabs):
    first, second = two_tabs("/console/settings/")
    save(first, {"Notes to outside models": False})
    save(second, {"Note limit": "99999"})
    expect(second.get_by_role("alert")).to_contain_text("10000")
    save(second, {"Note limit": "50"})
    assert owner.ok("GET", "org/").items() >= {"allow_outside_models": False, "note_limit": 50}.items()
    assert AuditEntry.objects.first().action == "Set note limit to 50"


def test_learning(owner, two_tabs):
    owner.ok("PATCH", "org/", {"learning_guidance": ' Keep "hobbies".\nSkip <plans>.\n'})
    first, second = two_tabs("/console/learning/")
    save(first, {"Your guidance": "Keep tools.", "When to learn": "turn"})
    save(second, {"Focus": "legal"})
    expected = {"learning_guidance": "Keep tools.", "learn_when": "turn", "learning_focus": "legal"}
    assert owner.ok("GET", "org/").items() >= expected.items()


def test_a_person_stays_suspended(ada, two_tabs):
    plus = Plan.objects.create(name="Plus")
    first, second = two_tabs(f"/console/people/{ada.person.pk}/")
    save(first, {"Suspended": True})
    save(second, {"Plan": "Plus"})
    assert (ada.actor.person.is_active, ada.actor.person.plan) == (False, plus)


def test_a_plan_and_two_changes_that_together_leave_it_no_retention(two_tabs, owner, browse):
    first, second = two_tabs(path := f"/console/plans/{Plan.objects.get().pk}/")
    third = browse(owner, path)
    save(first, {"Offers keeping memories for 30 days": False, "Offers keeping memories for 90 days": False})
    save(second, {"Name": "Basic"})
    save(third, {"Offers keeping memories until deleted": False})
    expect(third.get_by_role("alert")).to_contain_text("at least one")
    assert Plan.objects.get(name="Basic").retention_choices == [None]


def test_the_admin(owner, ada, two_tabs):
    standard = Plan.objects.get()
    first, second = two_tabs(f"/admin/accounts/plan/{standard.pk}/change/")
    save(first, {"Note limit:": "20", "Offers keeping memories until deleted": False})
    save(second, {"Offers keeping memories for 30 days": False, "Offers keeping memories for 90 days": False})
    expect(second.get_by_text("at least one length of time")).to_be_visible()
    Plan.objects.update(note_limit=30)
    save(second, {"Name:": "Basic"})
    assert Plan.objects.get(name="Basic").note_limit == 30

    plus = Plan.objects.create(name="Plus")
    first, second = two_tabs(f"/admin/accounts/person/{ada.person.pk}/change/")
    save(first, {"Plan:": "Plus"})
    save(second, {})
    assert ada.actor.person.plan == plus


def test_a_project(owner, two_tabs):
    project = owner.project(instructions="Be brief.\nBe kind.")
    first, second = two_tabs(f"/projects/{project}/")
    first.get_by_role("textbox", name="Instructions").fill("")
    save(first, {}, "Save project")
    save(second, {"Name": "Marina"}, "Save project")
    assert owner.ok("GET", f"projects/{project}/").items() >= {"name": "Marina", "instructions": ""}.items()


def test_a_time_zone(owner, browse):
    page = browse(owner, "/settings/")
    Person.objects.update(time_zone="Europe/Lisbon")
    field(page, "Time zone").evaluate("control => control.form.requestSubmit()")
    expect_notice(page, "saved")
    assert owner.actor.person.time_zone == "Europe/Lisbon"


def test_a_withdrawn_consent_to_an_app_is_not_given_again_by_ticking_learning(ada):
    app = SharedApp.objects.create(name="Team chat", kind=SharedApp.Software.OTHER, digest="unknown")
    stale = {"allowed": "on", "initial-allowed": "True", "learns": "on", "initial-learns": "False"}
    for form in (stale, {"learns": "on"}):
        client = ada.signed_in()
        client.post(f"/settings/apps/{app.pk}/", form)
        assert "Allow it first" in client.get("/settings/apps/").text
        assert not app.consents.exists()


def test_a_post_with_no_hidden_values_is_compared_with_the_stored_row(owner):
    plan = Installation.current().default_plan_id
    ticked = dict.fromkeys(["memory_enabled", "new_accounts_use_memory"], "on")
    owner.signed_in().post("/console/settings/", ticked | {"default_plan": plan, "note_limit": 300})
    assert AuditEntry.objects.get().action == "Set allow outside models to off"


@pytest.mark.parametrize("changes_the_host", [False, True])
def test_a_connection_stays_outside(changes_the_host, connection, other_host, two_tabs):
    first, second = two_tabs(f"/console/models/{connection}/")
    assert "quince" not in first.content()
    save(first, {"It runs on my machines": False})
    save(second, {"Name": "Hired"} | ({"Address": other_host} if changes_the_host else {}))
    expect_heading(second, "Models")
    stored = Connection.objects.get()
    assert (stored.name, stored.location, bool(stored.api_key)) == ("Hired", "outside", not changes_the_host)


def test_a_key_typed_for_one_server_does_not_go_to_another(connection, other_host, model_server, two_tabs):
    first, second = two_tabs(f"/console/models/{connection}/")
    save(first, {"Address": other_host})
    field(second, "Key").fill("sk-medlar")
    press(second, "Test")
    expect(second.locator("#found")).to_contain_text("another address")
    save(second, {})
    expect(second.get_by_role("alert")).to_contain_text("another address")
    assert "medlar" not in str([request.headers for request in model_server.received]) + second.content()
    stored = Connection.objects.get()
    assert (stored.base_url, stored.api_key, stored.location) == (other_host, "", "local")


def test_a_preset_is_saved_with_the_name_that_it_came_with(owner, model_server, browse):
    save(browse(owner, "/console/models/new/?preset=Ollama"), {"Address": model_server.url})
    assert Connection.objects.get().name == "Ollama"


@pytest.fixture
def while_the_server_is_asked(monkeypatch):
    """Runs a function on another database connection, in the middle of the next request to a model server."""
    discover = discovery.discover

    def arrange(other_request):
        def run():
            try:
                other_request()
            finally:
                database.close()

        def interrupted(connection):
            monkeypatch.setattr(discovery, "discover", discover)
            with ThreadPoolExecutor(1) as thread:
                thread.submit(run).result()
            return discover(connection)

        monkeypatch.setattr(discovery, "discover", interrupted)

    return arrange


def test_a_patch_keeps_what_was_saved_while_the_server_was_asked(owner, connection, while_the_server_is_asked):
    path = f"org/connections/{connection}/"
    while_the_server_is_asked(lambda: owner.ok("PATCH", path, {"location": "outside", "api_key": "sk-medlar"}))
    owner.ok("PATCH", path, {"name": "Hired"})
    stored = Connection.objects.get()
    assert (stored.name, stored.location, stored.api_key) == ("Hired", "outside", "sk-medlar")


def test_a_patch_does_not_mark_a_new_address_as_local(owner, connection, other_host, while_the_server_is_asked):
    path = f"org/connections/{connection}/"
    while_the_server_is_asked(lambda: owner.ok("PATCH", path, {"base_url": other_host}))
    assert owner.refused("PATCH", path, {"location": "local"}) == "conflict"
    assert Connection.objects.get().location == "outside"


def test_a_patch_does_not_bring_a_removed_connection_back(owner, connection, while_the_server_is_asked):
    path = f"org/connections/{connection}/"
    while_the_server_is_asked(lambda: owner.ok("DELETE", path))
    assert owner.refused("PATCH", path, {"name": "Hired"}) == "not_found"
    assert not Connection.objects.exists()


def test_a_patch_fails_if_its_owner_loses_the_role_meanwhile(owner, connection, while_the_server_is_asked):
    while_the_server_is_asked(lambda: Person.objects.update(is_owner=False))
    assert owner.refused("PATCH", f"org/connections/{connection}/", {"name": "Hired"}) == "forbidden"
