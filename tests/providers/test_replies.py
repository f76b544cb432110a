"""What a model server sends back is bounded, and never shows the owner's key."""

import json

import pytest

from core.sql import query
from providers.models import Connection
from tests.support.model_server import Reply, scripted

MB = 1024 * 1024
KEY = "sk-live/0123456789+abcdef"


def through_gateway(caller, model="scripted", **fields):
    body = {"model": model, "messages": [{"role": "user", "content": "Hello"}], **fields}
    return caller.send("POST", "/v1/chat/completions", body)


def on_chat_page(caller):
    return caller.send("POST", f"chats/{caller.chat()}/answers/", {"message": "Hello", "model": "scripted"})


def event(data):
    return f"data: {json.dumps(data)}\n\n".encode()


@pytest.mark.parametrize("key", [KEY, "sk-1234"])
@pytest.mark.parametrize("spell", [str, lambda key: key.replace("/", "\\/")], ids=["plain", "escaped"])
def test_a_key_in_an_error_is_masked_whatever_the_status(ada, connect, key, spell):
    server = connect(api_key=key)
    error = f'{{"choices": [], "error": {{"message": "Bad key {spell(key)}."}}}}'.encode()
    split = error.index(b"sk-") + 4
    server.replies = [Reply(raw=[error]), *[Reply(raw=[b"data: " + error[:split], error[split:] + b"\n\n"])] * 2]
    for answer in (through_gateway(ada), through_gateway(ada, stream=True), on_chat_page(ada)):
        assert "Bad key [key]." in answer.text


def test_a_key_that_is_a_word_is_left_in_the_models_text(ada, connect):
    connect(api_key="ollama").usual = Reply("Run ollama serve")
    assert " ollama" in through_gateway(ada, stream=True).text


def test_a_reply_may_be_32_mb_and_no_more(ada, connect):
    server = connect()
    server.replies = [Reply(raw=[b'{"choices": [], "padding": "', *[b"a" * MB] * size, b'"}']) for size in (31, 100)]
    assert len(through_gateway(ada).json()["padding"]) == 31 * MB
    refused = through_gateway(ada)
    assert (refused.status_code, refused.json()["error"]["code"]) == (502, "model_reply_too_large")


def test_a_line_of_a_stream_may_be_16_mb_and_no_more(ada, connect):
    server = connect()
    end = event({"choices": [{"delta": {"content": "Done"}, "finish_reason": "stop"}]})
    server.replies = [Reply(raw=[b": ", *[b"a" * 4096] * (256 * size), b"\n", end]) for size in (15, 40, 40)]
    assert through_gateway(ada, stream=True).content.endswith(end)
    for answer in (through_gateway(ada, stream=True), on_chat_page(ada)):
        assert "model_reply_too_large" in answer.text
        assert len(answer.content) < 2000


def test_a_reply_of_countless_values_is_not_parsed(ada, connect):
    connect().usual = Reply(raw=[b'{"choices": [', b"{}," * 5_000_000, b"{}]}"])
    assert through_gateway(ada).json()["error"]["code"] == "model_server_failed"


def test_a_damaged_key_fails_only_its_connection_until_it_is_entered_again(owner, ada, connect):
    damaged = connect(api_key=KEY)
    connection = Connection.objects.get().pk
    query("UPDATE providers_connection SET api_key = 'damaged'")
    with scripted() as other:
        other.pages["/v1/models"] = {"data": [{"id": "other"}]}
        owner.ok("POST", "org/connections/", {"name": "Other", "base_url": other.url})
        assert ada.turn("Hello")["withheld"] is None
        assert through_gateway(ada, "other").status_code == 200
    assert through_gateway(ada).json()["error"]["code"] == "connection_damaged"
    assert "damaged" in owner.ok("PATCH", f"org/connections/{connection}/", {"name": "Renamed"})["fault"]
    assert ("damaged",) in query("SELECT api_key FROM providers_connection")
    assert damaged.received == []
    owner.ok("PATCH", f"org/connections/{connection}/", {"api_key": KEY})
    assert through_gateway(ada).status_code == 200
