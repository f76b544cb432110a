"""The call behind the chat page."""

import json

import httpx2
import pytest

from chats.answering import streaming
from language import framing
from tests.support.model_server import Reply


@pytest.fixture
def ask(live, upstream, ada):
    streaming._without_tools.clear()

    def ask(chat, message, **fields):
        headers = {"Authorization": f"Bearer {ada.token}"}
        body = {"message": message, "model": "scripted", **fields}
        response = httpx2.post(
            f"{live}/api/v1/chats/{chat}/answers/", json=body, headers=headers, trust_env=False, timeout=60
        )
        return [json.loads(line[6:]) for line in response.text.splitlines() if line]

    return ask


def calling(name, arguments):
    return Reply("", tool_calls=[{"id": "1", "type": "function", "function": {"name": name, "arguments": arguments}}])


def test_a_model_can_search_past_chats_and_the_result_is_not_kept(ask, ada, upstream, work):
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    earlier = ada.chat(messages=[{"role": "user", "content": "The ferry to Lokrum leaves at nine."}])
    work()
    upstream.replies = [calling("search_past_chats", '{"query": "ferry"}')]
    events = ask(chat := ada.chat(), "When was that ferry?")
    assert [event["type"] for event in events if event["type"] != "text"] == ["turn", "activity", "done"]
    assert "Lokrum" in upstream.completions[-1].body["messages"][-1]["content"]
    assert "Lokrum" not in str(ada.ok("GET", f"chats/{chat}/"))
    assert [each["chat"] for each in ada.ok("GET", f"chats/{chat}/memory/")["quoted"]] == [earlier]


def test_a_file_is_read_from_the_snapshot_fits_the_window_and_is_on_record(ask, ada, upstream):
    ada.ok("PATCH", "settings/", {"room_tokens": 200})
    notes = [{"text": f"Crate {n} holds " + "spare rope and paint, " * 9, "kind": "fact"} for n in range(80)]
    export = {"format": "remembrancer", "version": 1, "notes": notes}
    ada.ok("POST", "import/", {"text": json.dumps(export)})
    boat = ada.add("My boat is called Juniper", kind="fact")["id"]
    ask(chat := ada.chat(), "Hello")
    ada.ok("PATCH", f"notes/{boat}/", {"text": "My boat is called Wren", "kind": "fact"})
    upstream.replies = [calling("read_memory_file", '{"path": "facts.md"}')]
    assert "Browsing memories" in str(ask(chat, "What is in the crates?"))

    file = upstream.completions[-1].body["messages"][-1]["content"]
    lines = [line[2:] for line in file.splitlines() if line.startswith("- ")]
    assert (lines[-1], "Wren" in file) == ("My boat is called Juniper", False)
    assert file.endswith(f"left out: {81 - len(lines)}.")
    assert 1500 < framing.tokens(file) <= 8192 / 4
    sent = ada.ok("GET", f"chats/{chat}/memory/")["sent"]
    assert set(lines) <= {note["text"] for note in sent}
    assert {note["text"] for note in sent if note["reason"] == "browsed"} <= set(lines)


@pytest.mark.parametrize("call", [calling("read_memory_file", "{"), calling("search_past_chats", '{"query": "a"}')])
def test_a_bad_call_is_answered_and_the_chat_goes_on(ask, ada, upstream, call):
    upstream.replies = [call]
    assert ask(ada.chat(), "Hello")[-1]["content"] == "Here is my answer."


def test_a_model_that_never_stops_calling_tools_is_stopped(ask, ada, upstream):
    upstream.usual = calling("read_memory_file", '{"path": "MEMORY.md"}')
    assert ask(ada.chat(), "Hello")[-2]["code"] == "empty_answer"
    assert "tools" not in upstream.completions[-1].body


def test_a_model_that_refuses_tools_is_asked_without(ask, ada, upstream):
    upstream.replies = [Reply("scripted does not support tools", status=400)]
    for _ in range(2):
        assert ask(ada.chat(), "Hello")[-1]["content"] == "Here is my answer."
    assert ["tools" in request.body for request in upstream.completions] == [True, False, False]


def test_a_long_chat_loses_its_beginning_and_keeps_its_notes(ask, ada, upstream):
    ada.add("My oven shows Celsius")
    earlier = [
        {"role": role, "content": f"{number} " + "word " * 200}
        for number in range(50)
        for role in ("user", "assistant")
    ]
    ask(ada.chat(messages=earlier), "Bread?")
    messages = upstream.completions[-1].body["messages"]
    assert 2 < len(messages) < 30
    assert (messages[0]["role"], messages[-2]["content"][:3]) == ("user", "49 ")
    assert "Celsius" in messages[0]["content"]


def test_an_app_whose_text_was_dropped_must_send_its_transcript(ask, ada, upstream):
    ask(chat := ada.chat(), "Hello")
    ada.ok("POST", f"chats/{chat}/learn/", {})
    question = {"message": "Bread?", "model": "scripted"}
    assert ada.refused("POST", f"chats/{chat}/answers/", question) == "transcript_dropped"
    earlier = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}]
    ask(chat, "Bread?", earlier=earlier)
    assert upstream.completions[-1].body["messages"][:2] == earlier
