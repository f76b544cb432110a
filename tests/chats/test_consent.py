"""Send for this chat holds for one connection, and earlier answers that may quote notes need it too."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.cast import LOCAL, OUTSIDE
from tests.support.looks import assert_usable
from tests.support.model_server import Reply, scripted
from tests.support.states import KAYAK
from tests.support.talking import assistant

QUOTING = "Take Juniper out on the lake."


@pytest.fixture
def servers(owner, ada):
    """Three connections, each with one model of its own name. Ada has one note."""
    ada.add(KAYAK)
    with scripted() as home, scripted() as north, scripted() as south:
        servers = {"home": home, "north": north, "south": south}
        for name, server in servers.items():
            server.pages["/v1/models"] = {"data": [{"id": name, "max_model_len": 8192}]}
            location = "local" if name == "home" else "outside"
            body = {"name": name, "base_url": server.url, "location": location}
            server.id = owner.ok("POST", "org/connections/", body)["id"]
        home.usual = Reply(QUOTING)
        yield servers


def allow(caller, chat, **fields):
    return caller.ok("PATCH", f"chats/{chat}/memory/", {"send_outside": True, **fields})


def withheld(caller, chat, *names):
    return [caller.turn("Hello", chat, {"name": name})["withheld"] for name in names]


def given(server):
    return json.dumps(server.completions[-1].body["messages"])


def test_consent_holds_for_the_connection_that_was_asked_about(ada, servers):
    chat = ada.chat()
    assert withheld(ada, chat, "north") == ["outside_ask"]
    assert allow(ada, chat)["send_outside"]
    assert withheld(ada, chat, "north", "south", "my own", "home") == [None, "outside_ask", "outside_ask", None]
    reports = [ada.ok("GET", f"chats/{chat}/memory/?model={name}") for name in ("north", "south")]
    assert [(each["send_outside"], each["asks_consent"]) for each in reports] == [(True, False), (False, True)]
    allow(ada, chat, model={"name": "south"})
    assert withheld(ada, chat, "north", "south") == [None, None]
    allow(ada, chat, send_outside=False)
    assert withheld(ada, chat, "north", "south") == ["outside_ask"] * 2


def test_consent_before_the_first_message_goes_to_the_first_outside_model(ada, servers):
    allow(ada, chat := ada.chat())
    assert withheld(ada, chat, "home", "south", "north", "south") == [None, None, "outside_ask", None]


def test_a_frontends_own_models_count_as_one(ada, servers):
    allow(ada, chat := ada.chat())
    assert withheld(ada, chat, "mine", "my other", "north") == [None, None, "outside_ask"]


def test_consent_ends_when_the_connection_is_pointed_at_another_server(owner, ada, servers, model_server):
    allow(ada, chat := ada.chat(), model={"name": "north"})
    model_server.pages = servers["north"].pages
    owner.ok("PATCH", f"org/connections/{servers['north'].id}/", {"base_url": model_server.url})
    assert withheld(ada, chat, "north") == ["outside_ask"]


@pytest.mark.parametrize("consent", [{}, {"model": {"name": "north"}}], ids=["to no model yet", "to another"])
def test_an_outside_learning_model_needs_its_own_consent(owner, ada, servers, work, consent):
    owner.ok("PATCH", "org/", {"learning_model": "south", "learn_when": "turn"})
    allow(ada, chat := ada.chat(), **consent)
    ada.turn("I work as a roofer.", chat)
    work()
    assert (servers["south"].completions, ada.texts()[0]) == ([], "I work as a roofer")


def test_a_turn_tells_a_frontend_when_to_leave_earlier_answers_out(ada):
    chat = ada.chat()
    ada.add(KAYAK)
    assert [ada.turn("Hello", chat, model)["withhold_answers"] for model in (OUTSIDE, LOCAL, OUTSIDE)] == [
        False,
        False,
        True,
    ]
    allow(ada, chat)
    assert not ada.turn("Hello", chat, OUTSIDE)["withhold_answers"]


@pytest.mark.parametrize("switch", [{}, {"enabled": False}], ids=["memory on", "memory off since"])
def test_an_outside_model_gets_only_its_own_earlier_answers(ada, servers, switch):
    browser, north = ada.signed_in(), servers["north"]
    chat = browser.post("/api/v1/chats/", {}, "application/json").json()["id"]

    def ask(model):
        browser.post(f"/api/v1/chats/{chat}/answers/", {"message": "And now?", "model": model}, "application/json")

    ask("home")
    ada.ok("PATCH", f"chats/{chat}/memory/", switch)
    north.usual = Reply("North says hello.")
    for model in ("north", "home", "north"):
        ask(model)
    assert ("Juniper" in given(north), "North says hello." in given(north)) == (False, True)
    allow(ada, chat)
    ask("north")
    assert QUOTING in given(north)


def test_the_gateway_keeps_earlier_answers_from_an_outside_model(ada, servers):
    north = servers["north"]
    call = {"id": "1", "type": "function", "function": {"name": "find", "arguments": '{"boat": "Juniper"}'}}
    said = [{"role": "user", "content": "Any plans?"}]

    def ask(model, *more):
        said.extend(more)
        body = {"model": model, "messages": said}
        return ada.send("POST", "/v1/chat/completions", body, **{"X-Chat-Id": "one"})

    assert ask("home")["X-Remembrancer-Memory"] == "sent"
    lookup = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "1", "content": "Sunny"}]
    answer = ask("north", *lookup, assistant(QUOTING), {"role": "user", "content": "Why?"})
    assert answer["X-Remembrancer-Earlier-Answers"] == "withheld"
    ask("north", assistant(), {"role": "user", "content": "Go on"})
    assert ("Juniper" in given(north), "Here is my answer." in given(north)) == (False, True)
    title = {"model": "north", "messages": [{"role": "user", "content": f"Give this a title: {QUOTING}"}]}
    task = {"X-Chat-Id": "one", "X-Task": "title"}
    assert ada.send("POST", "/v1/chat/completions", title, **task).json()["error"]["code"] == "earlier_answers"
    allow(ada, answer["X-Remembrancer-Chat"])
    assert ada.send("POST", "/v1/chat/completions", title, **task).status_code == 200
    assert "X-Remembrancer-Earlier-Answers" not in ask("north")
    assert QUOTING in given(north)


@pytest.mark.parametrize("choice", ["Continue without them", "Send for this chat", "Cancel"])
def test_the_chat_page_asks_before_earlier_answers_go_outside(ada, servers, browse, choice):
    page, north = browse(ada, "/chats/"), servers["north"]

    def send(text):
        page.get_by_label("Message").fill(text)
        page.get_by_role("button", name="Send", exact=True).click()

    send("Any plans?")
    expect(page.get_by_role("log")).to_contain_text(QUOTING)
    page.get_by_label("Model").select_option("north")
    expect(page.locator("#outside")).to_be_visible()
    send("Why?")
    expect(dialog := page.get_by_role("dialog", name="Send earlier answers outside?")).to_be_visible()
    assert north.completions == []
    assert_usable(page)
    dialog.get_by_role("button", name=choice).click()
    if choice == "Cancel":
        expect(page.get_by_label("Message")).to_have_value("Why?")
        assert north.completions == []
    else:
        expect(page.get_by_role("log")).to_contain_text("Here is my answer.")
        expect(page.get_by_label("You", exact=True)).to_have_count(2)
        assert (QUOTING in given(north)) == (choice == "Send for this chat")


def test_a_late_reply_about_the_model_before_does_not_hide_the_question(ada, servers, browse):
    page, held = browse(ada, "/chats/"), []
    page.route("**/memory/?model=home", lambda route: held.append(route))
    page.get_by_label("Message").fill("Any plans?")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.get_by_role("heading", name="Any plans?")).to_be_visible()
    page.get_by_label("Model").select_option("north")
    expect(page.locator("#outside")).to_be_visible()
    assert held
    for route in held:
        route.fulfill(response=route.fetch())
    page.wait_for_timeout(300)
    assert page.locator("#outside").is_visible()
