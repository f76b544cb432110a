"""Odd input for the parsers behind doors that the OpenAPI schema does not describe. The file readers have their own."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chats.answering import markdown
from core.exceptions import Refusal
from core.json import read_json
from language import commands
from tests.support import server
from tests.support.cast import LOCAL
from tests.support.client import Client

KEYS = "role content type text name tool_calls function arguments id stream tools n user messages model".split()
PIECES = ["Remember that ", "Forget ", "### Task:", "<context>", "</context>", "```", "\x00", "\ud83d", "\n", "\u202e"]
PIECES += ["last March", "31/02/9999", "0000-00-00", "99999999999 days ago", "user", "system", "<script>", "[a](b)"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=6).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=8,
)
header_values = st.text(st.characters(min_codepoint=32, max_codepoint=255), max_size=40)


@pytest.fixture
def caller(ada, settings):
    settings.RATE_LIMIT = 0
    ada.ok("PATCH", "settings/", {"search_past_chats": True, "outside_models": "always"})
    ada.add("My kayak is called Juniper")
    return ada


@given(st.binary(max_size=40) | values.map(json.dumps))
def test_any_body_is_read_as_json_or_refused(raw):
    with suppress(Refusal):
        assert isinstance(read_json(raw), type(json.loads(raw)) | float)  # a huge whole number becomes a float


@given(texts)
def test_a_command_takes_only_words_that_the_message_has(message):
    for found in filter(None, (commands.to_remember(message), commands.to_forget(message))):
        assert set(found.casefold()) - {" "} <= set(message.casefold())


@given(texts)
def test_no_answer_becomes_a_script(text):
    assert "<script" not in markdown.render(text.encode(errors="replace").decode())


def test_the_gateway_passes_on_or_refuses_any_request(caller, connect, live):
    connect()
    message = st.fixed_dictionaries({"role": st.sampled_from(["user", "assistant", "system"]), "content": values})
    marks = st.dictionaries(
        st.sampled_from(["X-Chat-Id", "X-Project-Id", "X-Temporary-Chat"]), header_values, max_size=1
    )
    statuses = set()

    @settings(max_examples=150)
    @given(
        st.lists(message | message | values, min_size=1, max_size=3),
        st.dictionaries(st.sampled_from(KEYS), values, max_size=1),
        marks,
    )
    def send(messages, more, headers):
        body = {"model": "scripted", "messages": messages} | more
        statuses.add(over_http(caller, live).send("POST", "/v1/chat/completions", body, **headers)[0])

    send()
    assert 200 in statuses
    assert max(statuses) < 500


def test_mcp_answers_or_refuses_any_call(caller, live):
    tools = st.sampled_from(["remember", "recall", "forget", "search_past_chats", "read_memory_file"])
    arguments = st.dictionaries(st.sampled_from(["text", "query", "path", "limit", "id"]), texts | values, max_size=2)

    @settings(max_examples=150)
    @given(st.fixed_dictionaries({"name": tools, "arguments": arguments}) | values)
    def send(params):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        status, answer = over_http(caller, live).send(
            "POST", "/mcp", call, Accept="application/json, text/event-stream"
        )
        assert status < 500
        assert answer.get("error", {}).get("code") not in (0, -32603), answer  # the codes of an internal error

    send()


def test_any_text_can_be_said_learned_from_indexed_and_searched_for(caller, work, caplog):
    @settings(max_examples=60)
    @given(texts)
    def use(text):
        chat = caller.chat()
        for path, body in (
            (f"chats/{chat}/turns/", {"message": text, "model": LOCAL}),
            (f"chats/{chat}/learn/", {}),
            ("history/search/", {"query": text, "model": LOCAL}),
            ("files/preview/", {"text": text}),
            ("undo/", {"undo": text}),
        ):
            assert caller.send("POST", path, body).status_code < 500
        work()

    use()
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []


def test_any_credentials_are_refused(site):
    @given(header_values, st.sampled_from(["", "Bearer ", "Bearer rmb_", "Bearer rmbapp_"]))
    def send(value, start):
        guest = Client(headers={"Authorization": start + value, "Cookie": f"remembrancer_session={value}"})
        assert {guest.get(path).status_code for path in ("/api/v1/notes/", "/v1/models")} == {401}

    send()


def over_http(caller, live):
    return server.Client(int(live.rpartition(":")[2]), caller.token)
