"""Every call and form is sent bad input. None may answer with a 500, and a refusal changes nothing."""

import json
import socket

import pytest

from tests.support.server import Client
from tests.support.walking import Furnished, everything, methods_of, routes, takes_json

UNREADABLE = {
    b'{"text": ': "malformed_json",
    b'{"text": "\\ud800"}': "malformed_json",
    b'{"text": "\xff"}': "malformed_json",
    b'{"text": NaN}': "malformed_json",
    b"[" * 100_000: "too_deep",
    b'{"a":' * 100 + b"1" + b"}" * 100: "too_deep",
    b"[]": "invalid",
    b"null": "invalid",
}
ODD_VALUES = [None, True, -1, 1.5, 10**30, "", "a\x00b", "9999-12-31T23:59:59-23:59", [], [[None]], {}, {"name": []}]


@pytest.fixture
def account(site, work, settings):
    settings.RATE_LIMIT = 0
    account = Furnished.make(work)
    account.caller.person.is_owner = True
    account.caller.person.save()
    return account


def calls(account):
    """Each method and path of the API's schema, with the fields of its body and the names in its query."""
    schema = account.caller.ok("GET", "schema/")
    for path, operations in schema["paths"].items():
        route = next(route for route in routes() if route.replace("<uuid:", "{").replace(">", "}") == path[1:])
        for method, operation in operations.items():
            shape = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            fields = schema["components"]["schemas"].get(shape.get("$ref", "").split("/")[-1], {}).get("properties", {})
            query = [parameter["name"] for parameter in operation.get("parameters", []) if parameter["in"] == "query"]
            paths = [found for found in account.paths(route) if "<" not in route or exists(account, found)]
            yield method.upper(), (paths or list(account.paths(route)))[0], list(fields), query


def exists(account, path):
    return account.caller.send("GET", "/".join(path.split("/")[:5]) + "/").status_code == 200


def test_a_body_that_cannot_be_read_is_refused_with_its_cause(account):
    targets = [(method, path) for method, path, fields, _ in calls(account) if fields]
    before = everything()
    for method, path in targets:
        for body, code in UNREADABLE.items():
            response = account.caller.send(method, path, body)
            assert response.status_code == 404 or (response.status_code, response.json()["code"]) == (400, code), path
        assert account.caller.client.generic(method, path, "text=a", "text/plain").status_code in (404, 415), path
    assert everything() == before
    assert len(targets) >= 15


def test_no_value_in_any_field_or_query_breaks_a_call(account):
    send = account.caller.send
    for method, path, fields, query in list(calls(account)):
        if method == "DELETE":
            continue
        good = {name: value for name, value in account.body.items() if name in fields and name != "confirm"}
        for name in fields:
            for value in ODD_VALUES:
                response = send(method, path, json.dumps(good | {name: value}))
                assert response.status_code < 500, (path, name, value)
                assert response.status_code >= 400 or value not in ("a\x00b", [[None]]), (path, name, value)
        for name in query:
            for value in ("%00", "%ff", "-1", "9" * 30, "[]"):
                assert send(method, f"{path}?{name}={value}").status_code < 500, (path, name, value)


def test_a_refusal_names_the_field_and_stores_none_of_the_rest(ada):
    messages = [{"role": "user", "content": "Hello"}, {"role": "user", "content": 5}]
    assert (
        ada.send("POST", "chats/", {"messages": messages}).json()["detail"] == "messages.1.content: Expected a string."
    )
    assert ada.send("POST", "notes/", {"text": "I row", "pinned": "no"}).json()["detail"].startswith("pinned: ")
    assert (ada.texts(), ada.ok("GET", "chats/")["results"]) == ([], [])


def test_odd_dates_are_stored_or_refused_but_break_no_later_read(ada):
    for moment in ("0001-01-01T00:00:00+23:59", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "2024-02-30T00:00:00"):
        response = ada.send("POST", "chats/", {"messages": [{"role": "user", "content": "Hi", "created_at": moment}]})
        assert response.status_code in (201, 400)
    assert ada.signed_in().get("/settings/data/export/").status_code == 200


def test_a_missing_call_answers_in_the_apis_shape(ada):
    for path in ("notes", "notes/5/", "nothing/"):
        assert ada.refused("POST", path, {}) == "not_found"
    assert ada.refused("DELETE", "notes/") in ("method_not_allowed", "forbidden")


def test_no_value_breaks_a_form(account):
    client = account.caller.signed_in()
    names = {
        *account.body,
        "days",
        "since",
        "place",
        "kind",
        "fact",
        "room_tokens",
        "note_limit",
        "plan",
        "login",
        "page",
    }
    names = (names | {"password", "forget", "project_id", "next"}) - {"confirm"}
    for route in routes():
        if takes_json(route) or "logout" in route or route.endswith(("delete/", "revoke/")):
            continue
        path = next((path for path in account.paths(route) if client.get(path).status_code != 404), None)
        for method in methods_of(client, path) if path else ():
            for value in ("a\x00b", "9" * 30, "nan", ""):
                response = getattr(client, method.lower())(path, dict.fromkeys(names, value))
                assert response.status_code < 500, (method, path, value)


@pytest.mark.parametrize("path", ["/api/v1/notes/", "/api/v1/import/", "/settings/memory/import/"])
def test_a_body_over_the_limit_is_refused_before_any_of_it_is_sent(ada, live, web_server, path):
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {2**31}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", web_server), timeout=30) as connection:
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert Client(web_server, ada.token).ok("GET", "notes/")["results"] == []
