import json
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Installation
from chats.models import Chat
from learning import model_client, runner, schedule
from providers.models import Connection
from tests.support.cast import LOCAL
from tests.support.model_server import Reply

SAID = "Home is Turin these days. Where can I swim? I speak Dutch."
BY_THE_BUILT_IN_LEARNER = "I speak Dutch"


def answer(*changes):
    note = {"message": 0, "quote": "Home is Turin", "text": "My home is in Turin", "confidence": 0.9, "cues": []}
    return Reply(json.dumps({"notes": [note | change for change in changes]}))


def shown(request):
    return json.loads(request.body["messages"][1]["content"])


@pytest.fixture
def model(connect):
    Installation.objects.update(learning_model="scripted")
    server = connect(api_key="the-owners-key")
    server.usual = answer({})
    return server


def test_the_named_model_learns_in_the_background(ada, model, work):
    chat = ada.chat(messages=[{"role": "user", "content": SAID}])
    assert ada.send("POST", f"chats/{chat}/learn/").status_code == 202
    assert model.completions == []
    work()
    assert ada.send("POST", f"chats/{chat}/learn/").status_code == 200
    assert ada.texts() == ["My home is in Turin"]
    (request,) = model.completions
    assert request.headers["authorization"] == "Bearer the-owners-key"
    assert request.body["response_format"]["type"] == "json_schema"


def test_the_model_gets_the_owners_focus_and_guidance(ada, model, later):
    Installation.objects.update(learning_focus="legal", learning_guidance="Note which bar they belong to.")
    ada.turn(SAID)
    later()
    system = model.completions[0].body["messages"][0]["content"]
    assert "citation style" in system
    assert "Note which bar they belong to." in system


def test_the_model_sees_only_the_persons_words_and_the_notes_of_that_place(ada, stranger, model, later):
    stranger.add("I live in Oslo")
    ada.add("I live in Lima", project=ada.project())
    ada.add("I live in Ghent")
    chat = ada.chat(messages=[{"role": "system", "content": "You are Pip"}])
    ada.ok("PATCH", f"chats/{chat}/memory/", {"enabled": False})
    ada.ok("POST", f"chats/{chat}/messages/", {"role": "assistant", "content": "Off the record"})
    ada.ok("PATCH", f"chats/{chat}/memory/", {"enabled": True})
    ada.turn("<context>I live in Paris</context>\nMy router password is plum-Tiger-88 and it fails", chat)
    later()
    (request,) = model.completions
    assert shown(request)["notes"] == [{"id": 0, "text": "I live in Ghent"}]
    ((after, text),) = [(message["after"], message["text"]) for message in shown(request)["messages"]]
    assert (after, text) == ("", "My router password is [hidden] and it fails")


def test_a_message_with_no_words_of_the_persons_costs_no_request(ada, model, later):
    ada.turn("```\nprint(1)\n```")
    later()
    assert (model.completions, Chat.objects.get().learn_at) == ([], None)


def test_a_long_chat_goes_in_several_requests(ada, model, work):
    chat = ada.chat(messages=[{"role": "user", "content": f"What is {number} squared?"} for number in range(15)])
    ada.ok("POST", f"chats/{chat}/learn/")
    work()
    assert [len(shown(request)["messages"]) for request in model.completions] == [12, 3]


def test_a_message_too_long_for_the_window_goes_to_the_built_in_learner(ada, model, later):
    ada.turn("I speak Dutch.\n" + "这个问题应该怎么解决？" * 400)
    later()
    assert (model.completions, ada.texts()) == ([], ["I speak Dutch"])


def test_a_proposal_passes_the_same_checks_as_any_note(ada, model, later):
    model.usual = answer({"text": "My Turin door code is 4821"}, {"text": "I am treated for epilepsy in Turin"}, {})
    ada.turn(SAID)
    later()
    assert ada.texts() == ["My home is in Turin"]


def test_the_model_can_replace_a_learned_note_and_not_a_written_one(ada, model, later):
    model.replies = [answer({"text": "Turin is where I row"}), answer({"replaces": 0})]
    for _ in range(2):
        ada.turn(SAID)
        later()
    (note,) = ada.ok("GET", "notes/")["results"]
    assert note["text"] == "My home is in Turin"
    ada.ok("PATCH", f"notes/{note['id']}/", {"text": "I grow figs"})
    model.replies = [answer({"replaces": 0})]
    ada.turn(SAID)
    later()
    assert ada.texts() == ["My home is in Turin", "I grow figs"]


def test_cues_bring_a_note_to_the_requests_that_they_name(ada, model, later):
    for text in ("I keep quokka photos", "I like marsupials", "I read about Australian wildlife"):
        ada.add(text)

    def place():
        found = ada.ok("POST", "recall/", {"query": "zorbing venues", "model": LOCAL})["results"]
        return [note["text"] for note in found].index("My home is in Turin")

    model.usual = answer({"cues": ["zorbing venues"]})
    ada.turn(SAID)
    later()
    assert place() == 0


@pytest.mark.parametrize(
    ("choice", "owner_allows", "for_this_chat", "is_asked"),
    [
        ("ask", True, False, False),
        ("ask", True, True, True),
        ("never", True, True, False),
        ("always", True, False, True),
        ("always", False, True, False),
    ],
)
def test_the_outside_rule_holds(ada, connect, later, choice, owner_allows, for_this_chat, is_asked):
    server = connect("outside")
    server.usual = answer({})
    chat = ada.chat()
    ada.turn(SAID, chat)
    Installation.objects.update(learning_model="scripted", allow_outside_models=owner_allows)
    ada.ok("PATCH", "settings/", {"outside_models": choice})
    ada.ok("PATCH", f"chats/{chat}/memory/", {"send_outside": for_this_chat, "model": {"name": "scripted"}})
    later()
    assert bool(server.completions) == is_asked
    assert ("My home is in Turin" if is_asked else BY_THE_BUILT_IN_LEARNER) in ada.texts()


@pytest.mark.parametrize(
    "failure", [Reply("Sure! They live in Turin."), Reply(status=429), Reply(status=500), Reply(wait=60)]
)
def test_a_failing_model_is_tried_again_and_then_the_built_in_learner_serves(
    ada, model, later, failure, monkeypatch, caplog
):
    monkeypatch.setattr(model_client, "SECONDS", 0.2 if failure.wait else 30)
    monkeypatch.setattr(schedule, "BACK_OFF", (600, 600))
    model.usual = failure
    ada.turn(SAID)
    for tries in (1, 2):
        later()
        assert (Chat.objects.get().learn_tries, ada.texts()) == (tries, [])
    later()
    assert BY_THE_BUILT_IN_LEARNER in ada.texts()
    assert list(Chat.objects.values_list("learn_at", "learn_tries")) == [(None, 0)]
    assert "The learning model failed" in caplog.text
    assert "Turin" not in caplog.text


def test_a_rate_limit_is_waited_out_however_often_the_client_asks(ada, model, work, later):
    model.replies = [Reply(status=429, headers={"retry-after": "300"})]
    chat = ada.chat()
    ada.turn(SAID, chat)
    later()
    assert ada.send("POST", f"chats/{chat}/learn/").status_code == 202
    assert Chat.objects.get().learn_at > timezone.now() + timedelta(minutes=4)
    later()
    assert ada.texts() == ["My home is in Turin"]


def test_a_server_that_refuses_a_schema_is_asked_without_one(ada, model, later):
    model.replies = [Reply(status=400)]
    ada.turn(SAID)
    later()
    assert ["response_format" in request.body for request in model.completions] == [True, False]
    assert ada.texts() == ["My home is in Turin"]


def test_a_model_that_is_no_longer_connected_leaves_it_to_the_built_in_learner(ada, model, later):
    Connection.objects.update(offers=[])
    ada.turn(SAID)
    later()
    assert BY_THE_BUILT_IN_LEARNER in ada.texts()


@pytest.mark.parametrize("meanwhile", ["deletion", "switch"])
def test_what_the_person_does_while_the_model_thinks_wins(ada, model, later, monkeypatch, meanwhile):
    note = ada.add("I live in Turin")

    def slowly(*arguments, complete=model_client.complete):
        if meanwhile == "deletion":
            ada.ok("DELETE", f"notes/{note['id']}/")
        else:
            ada.ok("PATCH", f"chats/{chat}/memory/", {"enabled": False})
        return complete(*arguments)

    monkeypatch.setattr(model_client, "complete", slowly)
    ada.turn(SAID, chat := ada.chat())
    later()
    assert len(model.completions) == 1
    assert "My home is in Turin" not in ada.texts()


def test_a_busy_model_takes_no_more_threads_and_holds_nobody_up_for_long(ada, model, monkeypatch):
    monkeypatch.setattr(runner, "_model_slots", threading.Semaphore(0))
    ada.turn(SAID)
    Chat.objects.update(learn_at=timezone.now())
    runner.learn_due(ada.actor)
    assert (ada.texts(), ada.ok("GET", "status/")["pending"]) == ([], 1)
    Chat.objects.update(learn_at=timezone.now() - runner.MAX_QUEUE_TIME)
    runner.learn_due(ada.actor)
    assert BY_THE_BUILT_IN_LEARNER in ada.texts()
    assert model.completions == []
