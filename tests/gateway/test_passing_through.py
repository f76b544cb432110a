import json
import os
import subprocess
import sys
from pathlib import Path

import openai
import pytest

from providers import client as clients
from providers import refresh
from providers.models import Connection
from tests.support.cast import Caller
from tests.support.model_server import Reply
from tests.support.server import free_port
from tests.support.talking import assistant, eventually, user

CALL = {"id": "call_1", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Oslo"}'}}


@pytest.fixture
def sdk(live, upstream, ada):
    with openai.OpenAI(base_url=f"{live}/v1", api_key=ada.token, max_retries=0) as client:
        yield client


def test_the_sdk_lists_models_and_gets_whole_and_streamed_answers(sdk, ada, upstream):
    ada.add("My oven shows Celsius")
    assert [model.id for model in sdk.models.list()] == ["scripted"]
    assert sdk.models.retrieve("scripted").owned_by == "Scripted"
    whole = sdk.chat.completions.create(model="scripted", messages=[user("How hot for bread?")])
    chunks = list(sdk.chat.completions.create(model="scripted", messages=[user("Hello")], stream=True))
    assert whole.choices[0].message.content == "Here is my answer."
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices) == "Here is my answer."
    assert whole.usage.total_tokens == chunks[-1].usage.total_tokens == 12
    assert all("Celsius" in request.body["messages"][0]["content"] for request in upstream.completions)


def test_the_llm_command_works(live, upstream, ada, tmp_path):
    ada.add("My oven shows Celsius")
    model = {"model_id": "home", "model_name": "scripted", "api_base": f"{live}/v1", "api_key_name": "home"}
    (tmp_path / "extra-openai-models.yaml").write_text(json.dumps([model]))
    command = [Path(sys.executable).parent / "llm", "-m", "home", "--key", ada.token, "How hot for bread?"]
    env = os.environ | {"LLM_USER_PATH": str(tmp_path)}
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    assert done.stdout.strip() == "Here is my answer.", done.stderr
    assert "Celsius" in upstream.completions[0].body["messages"][0]["content"]


@pytest.mark.parametrize("stream", [False, True])
def test_requests_and_answers_pass_unchanged(app, upstream, stream):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 3_000_000}}
    body = {"model": "scripted", "messages": [user([picture, {"type": "text", "text": "What is this?"}])]}
    body |= {"stream": stream, "tools": [{"type": "function"}], "mirostat": 2, "top_p": 0.1}
    upstream.usual = Reply("Let me look.", tool_calls=[CALL])
    through = app.client.post("/v1/chat/completions", json=body, headers=app.headers)
    assert upstream.completions[0].body == body
    assert through.content == app.client.post(f"{upstream.url}/chat/completions", json=body).content


def test_memory_goes_around_the_parts_of_a_message(app, ada):
    ada.add("My oven shows Celsius")
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    app.say(user([picture]))
    [memory, same] = app.given[0]["content"]
    assert "Celsius" in memory["text"]
    assert same == picture


def test_the_model_server_gets_its_own_key_and_none_of_the_callers_headers(app, ada, upstream):
    app.say("Hello", Cookie="a=b", X_Chat_Id="one", X_User_Email="ada@example.org")
    headers = upstream.completions[0].headers
    assert headers["authorization"] == "Bearer the-upstream-key"
    assert set(headers) == {"host", "authorization", "content-type", "content-length", "accept-encoding"}


def test_words_arrive_before_the_answer_ends_and_leaving_cancels_it(app, upstream):
    upstream.replies = [Reply("First second", pace=600)]
    body = {"model": "scripted", "messages": [user("Hello")], "stream": True}
    with app.client.stream("POST", "/v1/chat/completions", json=body, headers=app.headers) as response:
        assert "First" in next(response.iter_lines())
    eventually(lambda: upstream.completions[0].abandoned)


def test_leaving_before_the_first_byte_cancels_the_call(sdk, upstream):
    upstream.replies = [Reply(wait=600)]
    with pytest.raises(openai.APITimeoutError):
        sdk.chat.completions.create(model="scripted", messages=[user("Hello")], timeout=2)
    eventually(lambda: upstream.completions and upstream.completions[0].abandoned)


def test_a_model_servers_error_passes_without_the_key(app, upstream):
    upstream.replies = [
        Reply("Slow down, the-upstream-key", status=429, headers={"retry-after": "7", "set-cookie": "a=b"})
    ]
    response = app.post("Hello")
    assert (response.status_code, response.headers["Retry-After"]) == (429, "7")
    assert response.json() == {"error": {"message": "Slow down, [key]", "type": "scripted"}}
    assert "set-cookie" not in response.headers


def test_a_redirect_is_not_followed(app, upstream):
    upstream.replies = [Reply(status=307, headers={"location": f"{upstream.url}/chat/completions"})]
    assert app.post("Hello").json()["error"]["code"] == "model_server_redirect"
    assert len(upstream.completions) == 1


def test_a_server_that_is_down_gives_an_error_in_openais_shape(sdk):
    Connection.objects.update(base_url=f"http://127.0.0.1:{free_port()}/v1")
    refresh.announce_change()
    with pytest.raises(openai.InternalServerError, match="could not be reached") as raised:
        sdk.chat.completions.create(model="scripted", messages=[user("Hello")])
    assert raised.value.code == "model_server_unreachable"


def test_a_silent_server_times_out(app, upstream, monkeypatch):
    monkeypatch.setattr(clients, "SILENT_SECONDS", 0.2)
    upstream.replies = [Reply(wait=600)]
    response = app.post("Hello")
    assert (response.status_code, response.json()["error"]["code"]) == (504, "model_server_timeout")


def test_a_stream_that_is_cut_off_ends_in_an_error(sdk, upstream):
    upstream.replies = [Reply("One two three", cut_after=2)]
    stream = sdk.chat.completions.create(model="scripted", messages=[user("Hello")], stream=True)
    assert [next(stream).choices[0].delta.content for _ in range(2)] == ["One", " two"]
    with pytest.raises(openai.APIError, match="broke off"):
        next(stream)


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b'{"model": 1}', b'{"model": "scripted", "messages": []}', b'{"model": "scripted", "messages": [1]}',
     b'{"model": "scripted", "messages": [{"role": "user", "content": 5}]}', b"[" * 500 + b"]" * 500],
)  # fmt: skip
def test_a_bad_body_is_refused_in_openais_shape(app, upstream, body):
    response = app.client.post("/v1/chat/completions", content=body, headers=app.headers)
    assert (response.status_code, response.json()["error"]["type"]) == (400, "invalid_request_error")
    assert upstream.completions == []


def test_only_a_token_that_may_chat_gets_through(talk, ada, upstream):
    assert talk("rmb_unknown").post("Hello").status_code == 401
    assert talk(Caller(ada.person, scope="read").token).post("Hello").status_code == 403
    assert ada.signed_in().get("/v1/models").status_code == 401
    assert upstream.completions == []


def test_a_name_that_a_lone_server_does_not_list_counts_as_outside(app, ada, upstream):
    ada.add("My oven shows Celsius")
    response = app.post("Hello", assistant(), "Bread?", model="unlisted")
    assert response.headers["X-Remembrancer-Memory"] == "outside_ask"
    assert upstream.completions[0].body["model"] == "unlisted"


def test_with_no_connection_the_error_says_how_to_get_one(app):
    Connection.objects.all().delete()
    refresh.announce_change()
    response = app.post("Hello")
    assert response.status_code == 404
    assert "connect one in the console" in response.json()["error"]["message"]
