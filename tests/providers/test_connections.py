import pytest
from django.db import connection as database

from providers.models import Connection
from tests.support.cast import LOCAL
from tests.support.server import free_port

OLLAMA = {
    "/v1/models": {"data": [{"id": name} for name in ("small:latest", "idle:7b", "big:120b-cloud", "alias:latest")]},
    "/api/tags": {"models": [{"name": "small:latest"}, {"name": "alias:latest", "remote_host": "https://example.org"}]},
    "/api/ps": {"models": [{"name": "small:latest", "context_length": 16384}]},
}


@pytest.fixture
def add(owner, model_server):
    def add(**fields):
        return owner.ok("POST", "org/connections/", {"name": "Home", "base_url": model_server.url, **fields})

    return add


def models(caller):
    return {m["name"]: (m["context_window"], m["location"]) for m in caller.ok("GET", "models/")["results"]}


@pytest.mark.parametrize(
    ("pages", "window"),
    [
        ({"/v1/models": {"data": [{"id": "m", "meta": {"n_ctx": 8192, "n_ctx_train": 131072}}]}}, 8192),
        (
            {
                "/v1/models": {"data": [{"id": "m", "meta": {"n_ctx_train": 131072}}]},
                "/props": {"default_generation_settings": {"n_ctx": 6000}},
            },
            6000,
        ),
        ({"/v1/models": {"data": [{"id": "base", "max_model_len": 32768}, {"id": "m", "parent": "base"}]}}, 32768),
        ({"/v1/models": {"data": [{"id": "m", "context_length": 200000}]}}, 200000),
        ({"/v1/models": {"data": [{"id": "m", "context_length": "long"}, 5, {"id": None}]}}, None),
    ],
    ids=["llama.cpp", "llama.cpp's props", "vLLM with LoRA", "OpenRouter", "unknown"],
)
def test_the_window_really_served_is_found(add, model_server, ada, pages, window):
    model_server.pages = pages
    add()
    assert models(ada)["m"] == (window, "outside")


def test_ollamas_cloud_models_are_outside_and_a_window_once_seen_is_kept(add, model_server, ada, owner):
    model_server.pages = OLLAMA
    made = add(location="local")
    model_server.pages = OLLAMA | {"/api/ps": {"models": []}}
    owner.ok("POST", f"org/connections/{made['id']}/test/")
    assert models(ada) == {
        "small:latest": (16384, "local"),
        "idle:7b": (None, "local"),
        "big:120b-cloud": (None, "outside"),
        "alias:latest": (None, "outside"),
    }
    assert ada.turn("Hello", model=LOCAL | {"name": "alias"})["withheld"] == "outside_ask"
    assert ada.turn("Hello", model=LOCAL | {"name": "unconnected:cloud"})["withheld"] == "outside_ask"


def test_the_owners_location_wins_over_the_callers(add, owner, ada):
    made = add()
    assert ada.turn("Hello", model=LOCAL | {"name": "scripted"})["withheld"] == "outside_ask"
    owner.ok("PATCH", f"org/connections/{made['id']}/", {"location": "local", "context_window": 5000})
    owner.ok("PATCH", "org/", {"allow_outside_models": False})
    assert ada.turn("Hello", model={"name": "scripted", "location": "outside"})["withheld"] is None
    assert ada.turn("Hello")["withheld"] == "outside_blocked"
    assert models(ada) == {"scripted": (5000, "local")}


def test_a_name_that_two_servers_offer_is_local_only_if_both_are(add, ada):
    add(location="local")
    add(name="Hired")
    assert models(ada) == {"scripted": (8192, "local"), "Hired/scripted": (8192, "outside")}
    assert ada.turn("Hello", model=LOCAL | {"name": "scripted"})["withheld"] == "outside_ask"


def test_the_key_is_encrypted_and_never_shown_again(add, owner, model_server):
    made = add(api_key="sk-quince")
    assert model_server.received[0].headers["authorization"] == "Bearer sk-quince"
    with database.cursor() as cursor:
        cursor.execute(f"SELECT api_key FROM {Connection._meta.db_table}")
        stored = cursor.fetchall()
    pages = [owner.signed_in().get(path).text for path in (f"/console/models/{made['id']}/", "/console/log/")]
    assert made["has_key"]
    assert "quince" not in str([made, owner.ok("GET", "org/connections/"), stored, pages])


def test_another_host_gets_neither_the_key_nor_the_trust(add, owner, model_server):
    made = add(api_key="sk-quince", location="local")
    elsewhere = model_server.url.replace("127.0.0.1", "localhost")
    changed = owner.ok("PATCH", f"org/connections/{made['id']}/", {"base_url": elsewhere})
    assert (changed["has_key"], changed["location"]) == (False, "outside")
    assert "authorization" not in model_server.received[-1].headers


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_an_address_works_as_people_type_it(add, model_server, ending):
    assert add(base_url=model_server.url.removesuffix("/v1") + ending)["base_url"] == model_server.url


@pytest.mark.parametrize(
    "address",
    ["localhost:1", "file:///tmp", "http://", "http://a:b@localhost/v1", "http://localhost:99999", "http://[::1"],
)
def test_a_bad_address_is_refused(owner, address):
    assert owner.refused("POST", "org/connections/", {"name": "Home", "base_url": address}) == "invalid"


def test_a_server_that_is_down_is_kept_with_its_fault(add):
    made = add(base_url=f"http://127.0.0.1:{free_port()}/v1")
    assert (made["models"], made["fault"]) == ([], "The model server could not be reached. Is it running?")


def test_removing_a_connection_takes_its_models(add, owner, ada):
    made = add()
    assert ada.refused("DELETE", f"org/connections/{made['id']}/") == "forbidden"
    owner.ok("DELETE", f"org/connections/{made['id']}/")
    assert models(ada) == {}
