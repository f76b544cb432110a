"""Every route and method is declared public, or is tried by those who must get nothing, beside a control that works.

A new route is walked as it is. If the control fails on it, add a field to `Furnished.body` or a line to a table here.
"""

from itertools import groupby

import pytest

from accounts.models import Person
from providers.models import Connection
from tests.support.cast import Caller, PersonFactory
from tests.support.client import Client
from tests.support.walking import Furnished, methods_of, request, routes, rows_of, shows_the_mark, state, takes_json

# A guest may open the routes that start so. They are still walked for leaks and changes.
PUBLIC = (
    *("healthz", "api/v1/schema/", "api/v1/docs/", "join/", "admin/login/", "admin/logout/"),
    *("accounts/login/", "accounts/logout/", "accounts/inactive/", "accounts/signup/", "accounts/email/"),
    *("accounts/confirm-email/", "accounts/password/reset/", "accounts/2fa/authenticate/"),
    *("accounts/sso/login/", "accounts/sso/signup/", "accounts/oidc/"),
)
ASKS_A_GUEST_TO_SIGN_IN = {"", "settings/memory/"}
FOR_OWNERS = ("console/", "admin/", "api/v1/org/")
OWNERS_MAY_CHANGE = {"console/people/<uuid:id>/", "console/people/<uuid:id>/remove/"}
# What the control must send in place of the usual values.
BODIES = {
    "api/v1/chats/<uuid:id>/remember/": {"message": None},
    "api/v1/chats/<uuid:id>/answers/": {"model": "scripted"},
    "v1/chat/completions": {"model": "scripted"},
}
# The routes, by their start, on which nobody succeeds here.
NO_CONTROL = {
    "api/ ": "It is the answer for a path that no call has.",
    "v1/ ": "The same, for the gateway.",
    "metrics": "It takes a token of its own, and no person's.",
    "api/v1/uploads/": "Its body is an export. tests/transfer/test_conversations.py sends them.",
    "api/v1/moving-in/offers/": "It needs an import's offers, which tests/transfer/test_conversations.py has.",
    "accounts/2fa/": "These need a second factor, and tests/accounts/test_signing_in.py has one.",
    "admin/accounts/": "Adding and deleting are refused to all. tests/console/test_console_pages.py does the rest.",
    "admin/autocomplete/": "No field uses it.",
    "admin/r/": "No model has a page of its own.",
    "admin/(?P<url>": "It is the admin's answer for a missing page.",
}


def area(route):
    parts = route.split("/")
    return "/".join(parts[:3] if route.startswith("api/v1/") else parts[:1])


AREAS = {name: list(group) for name, group in groupby(sorted(routes(), key=area), area)}


def client_of(caller, route):
    client = caller.client if takes_json(route) else caller.signed_in()
    client.raise_request_exception = False
    return client


def is_refusal(response):
    return response.status_code in (401, 403, 404, 405) or "/login/" in response.get("Location", "")


@pytest.mark.parametrize("name", AREAS)
def test_nobody_else_reads_or_changes_what_is_a_persons(name, owner, stranger, work, connect):
    connect()
    assert owner.person.is_superuser
    suspended = Caller(PersonFactory())
    suspended_clients = {True: suspended.client, False: suspended.signed_in()}
    Person.objects.filter(pk=suspended.person.pk).update(is_active=False)
    account, faults = Furnished.make(work), []

    def still_there(caller, **fields):
        """One of the routes closes the account of whoever calls it."""
        return caller if Person.objects.filter(pk=caller.person.pk).exists() else Caller(PersonFactory(**fields))

    for route in AREAS[name]:
        body, before = account.body | BODIES.get(route, {}), state(rows_of(account.caller.person))
        paths = list(account.paths(route))
        for method in methods_of(client_of(stranger := still_there(stranger), route), paths[0]):
            stranger, owner = still_there(stranger), still_there(owner, is_owner=True)
            others = {
                "a guest": Client(raise_request_exception=False),
                "a suspended person": suspended_clients[takes_json(route)],
                "a stranger": client_of(stranger, route),
            }
            if route not in OWNERS_MAY_CHANGE:
                others["an owner"] = client_of(owner, route)
            for who, client in others.items():
                is_out = who in ("a guest", "a suspended person")
                must_refuse = not route.startswith(PUBLIC) and (
                    (is_out and route not in ASKS_A_GUEST_TO_SIGN_IN)
                    or (who != "an owner" and route.startswith(FOR_OWNERS))
                    or (who == "a stranger" and "<uuid:" in route)
                )
                for path in paths[:1] if is_out else paths:
                    response = request(client, method, path, body)
                    if shows_the_mark(response):
                        faults.append(f"{method} {route} shows {who} the person's text")
                    if response.status_code >= 500 or (
                        must_refuse and response.status_code < 400 and not is_refusal(response)
                    ):
                        faults.append(f"{method} {route} answers {who} with {response.status_code}")
        if state(rows_of(account.caller.person)) != before:
            faults.append(f"{route} lets someone else change the person's rows")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("name", AREAS)
def test_the_same_requests_work_for_whoever_may_make_them(name, owner, work, connect):
    server = connect()
    account, faults = None, []
    for route in AREAS[name]:
        if route.startswith(PUBLIC) or f"{route} ".startswith(tuple(NO_CONTROL)):
            continue
        account = account or Furnished.make(work)
        for method in methods_of(client_of(owner, route), next(account.paths(route))):
            account = account or Furnished.make(work)
            if not Connection.objects.exists():
                connect()
            client = client_of(owner if route.startswith(FOR_OWNERS) else account.caller, route)
            body = account.body | {"base_url": server.url} | BODIES.get(route, {})
            answers = []
            for path in account.paths(route, Connection.objects.values_list("pk", flat=True)):
                answers.append(response := request(client, method, path, body))
                if response.status_code < 400 and not is_refusal(response):
                    break
            else:
                if {answer.status_code for answer in answers} != {405}:
                    said = {answer.text[:120] if takes_json(route) else answer.status_code for answer in answers}
                    faults.append(f"{method} {route}: {said}")
            if method != "GET" and not account.is_whole():
                account = None
    assert not faults, "\n".join(faults)


def test_the_walk_would_see_a_leak(ada, work):
    account = Furnished.make(work)
    for route in ("api/v1/notes/", "settings/memory/", "settings/data/export/", "projects/<uuid:id>/"):
        client = client_of(account.caller, route)
        assert any(shows_the_mark(request(client, "GET", path, {})) for path in account.paths(route)), route


def test_a_read_token_changes_nothing_and_a_tied_one_sees_nothing_outside_its_project(site, work):
    account = Furnished.make(work)
    person = account.caller.person
    reader = Caller(person, scope="read")
    tied = Caller(person, project_id=account.caller.project("Apart", memory_scope="project"))
    faults = []
    for route in filter(takes_json, routes()):
        before, paths = state(rows_of(person)), list(account.paths(route))
        asked = [(method, path) for method in methods_of(account.caller.client, paths[0]) for path in paths]
        for method, path in asked:
            request(reader.client, method, path, account.body)
        if state(rows_of(person)) != before:
            faults.append(f"{route} lets a read token change something")
        for body in (account.body, {name: value for name, value in account.body.items() if name != "project"}):
            if any(shows_the_mark(request(tied.client, method, path, body)) for method, path in asked):
                faults.append(f"{route} shows a tied token what is outside its project")
    assert not faults, "\n".join(faults)
    assert len(account.caller.texts()) >= 2


def test_every_declared_route_is_still_there():
    known = [f"{route} " for route in routes()]
    declared = [*PUBLIC, *FOR_OWNERS, *OWNERS_MAY_CHANGE, *BODIES, *NO_CONTROL]
    assert [start for start in declared if not any(route.startswith(start) for route in known)] == []
