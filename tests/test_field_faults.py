"""Faults that have been reported against other memory products. Each test names its report."""

import json
import socket
import threading
import uuid

import pytest
from django.conf import settings
from django.db import OperationalError, connection

from accounts.models import Installation
from core import jobs
from memory.change import NoteChange
from providers.models import Connection
from tests.support.cast import LOCAL
from tests.support.model_server import Reply
from tests.support.server import Client


@pytest.fixture
def model(connect):
    Installation.objects.update(learn_when="turn")
    return connect()


@pytest.fixture
def say(live, web_server, model):
    """Sends messages through the gateway, and gives the answer."""

    def say(caller, *messages, **headers):
        turns = [{"role": "user", "content": each} if isinstance(each, str) else each for each in messages]
        body = {"model": "scripted", "messages": turns}
        return Client(web_server, caller.token).ok("POST", "/v1/chat/completions", body, **headers)

    return say


def text_of(answer):
    return answer["choices"][0]["message"]["content"]


def prompt_of(model):
    return json.dumps(model.completions[-1].body, ensure_ascii=False)


def learn(caller, *texts, **fields):
    """Each text in a chat of its own."""
    for text in texts:
        chat = caller.chat(messages=[{"role": "user", "content": text, **fields}])
        caller.ok("POST", f"chats/{chat}/learn/")


def notes(caller, query=""):
    return caller.ok("GET", f"notes/?q={query}")["results"]


def test_small_talk_and_the_system_prompt_leave_no_junk(ada, say, work):
    """mem0 4573"""
    system, answer = {"role": "system", "content": "You are Pip, a terse helper"}, "I'm Pip"
    say(ada, system, "hi", {"role": "assistant", "content": answer}, "ok thanks")
    work()
    turns = [system, {"role": "assistant", "content": answer}, {"role": "user", "content": "ok thanks"}]
    ada.ok("POST", f"chats/{ada.chat(messages=turns)}/learn/")
    assert ada.texts() == []


def test_a_recalled_note_is_not_learned_again(ada, say, model, work):
    """Hindsight 360"""
    model.usual = Reply("I row on Sundays, you told me.")
    transcript, confidences = ["I row on Sundays"], set()
    for turn in range(20):
        answer = say(ada, *transcript)
        work()
        transcript += [answer["choices"][0]["message"], f"What is {turn} squared?"]
        confidences.add(notes(ada)[0]["confidence"])
    assert (ada.texts(), len(confidences)) == (["I row on Sundays"], 1)


def test_a_new_fact_retires_the_old_one(ada):
    """mem0 4956"""
    learn(ada, "I teach in Ghent", "I've moved, I teach in Porto now")
    (note,) = notes(ada)
    standing = ada.turn("Where can I swim?")["standing"]
    assert ("Porto" in standing, "Ghent" in standing) == (True, False)
    assert "I teach in Ghent" in str(ada.ok("GET", f"notes/{note['id']}/history/"))


def test_a_contradiction_leaves_the_new_fact(ada):
    """mem0 4536"""
    learn(ada, "I adore olives", "I can't stand olives any more")
    assert ada.texts() == ["I can't stand olives any more"]


def test_unrelated_facts_do_not_retire_each_other(ada):
    """Graphiti 1728"""
    facts = ["I speak Dutch", "I speak Polish", "My sister lives in Oslo", "I live in Turin"]
    learn(ada, *facts)
    assert ada.texts() == facts[::-1]


def test_saving_twice_keeps_one_note(ada):
    """mem0 1674"""
    outcomes = [ada.turn("Remember that I use A4 paper")["events"][0]["outcome"] for _ in range(2)]
    assert (outcomes, ada.texts()) == (["added", "already_kept"], ["I use A4 paper"])


def test_a_deleted_note_is_nowhere(ada):
    """Open WebUI 24431"""
    note, chat, question = ada.add("My kayak is called Juniper"), ada.chat(), "What is my kayak called?"
    assert "Juniper" in ada.turn(question, chat)["standing"]
    ada.ok("DELETE", f"notes/{note['id']}/")
    places = [
        ada.ok("GET", f"chats/{chat}/memory/"),
        ada.turn(question, chat),
        ada.turn(question),
        notes(ada, "kayak"),
        ada.ok("POST", "recall/", {"query": question, "model": LOCAL}),
        *(ada.ok("GET", f"export/{form}/") for form in ("txt", "md", "json")),
    ]
    assert "Juniper" not in str(places)


def test_one_persons_erasure_leaves_the_other_whole(ada, stranger):
    """mem0 3746"""
    ada.add("I speak Dutch")
    stranger.add("I speak Dutch")
    before = notes(stranger)
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    assert (notes(ada), notes(stranger)) == ([], before)


def test_every_search_path_keeps_to_its_person(ada, stranger, say, model, work):
    """mem0 1805"""
    pets = {ada: "beagle", stranger: "iguana"}
    for caller, pet in pets.items():
        caller.add(f"Rex is my {pet}")
        caller.ok("PATCH", "settings/", {"search_past_chats": True})
        caller.chat(messages=[{"role": "user", "content": f"What should Rex the {pet} eat?"}])
    work()
    for caller, own in pets.items():
        say(caller, "Who is Rex?")
        paths = [
            prompt_of(model),
            notes(caller, "Rex"),
            caller.ok("POST", "recall/", {"query": "Rex", "model": LOCAL}),
            caller.ok("POST", "history/search/", {"query": "Rex", "model": LOCAL}),
            caller.turn("Who is Rex?"),
            caller.turn("Forget Rex")["events"],
            caller.signed_in().post("/settings/memory/list/", {"q": "Rex"}).content,
        ]
        for found in paths:
            assert [pet for pet in pets.values() if pet in str(found)] == [own]


def test_chinese_stays_chinese(ada):
    """mem0 3707"""
    learn(ada, "我住在成都", "I speak Dutch")
    assert [note["text"] for note in notes(ada, "成都")] == ["我住在成都"]


def test_the_start_of_the_prompt_is_the_same_on_every_turn(ada, say, model):
    """Open WebUI 28292"""
    for thing in "chess jazz olives sailing pottery Rust tea opera hiking poetry".split():
        ada.add(f"I am keen on {thing}")
    transcript = [{"role": "system", "content": "Be brief."}]
    for question in ("Teach me a chess opening", "What goes with olives?", "How do lifetimes work in Rust?"):
        transcript += [question, say(ada, *transcript, question)["choices"][0]["message"]]
    (start,) = {json.dumps(request.body["messages"][0]) for request in model.completions}
    assert start.count("I am keen on") == 10


def test_notes_do_not_displace_a_models_own_prompt(ada, say, model):
    """Open WebUI 11663. Ollama drops a model's built-in prompt when the request has a system message."""
    ada.add("I speak Dutch")
    say(ada, "Hello")
    assert "I speak Dutch" in prompt_of(model)
    assert [each["role"] for each in model.completions[-1].body["messages"]] == ["user"]


@pytest.mark.parametrize("who", ["person", "owner"])
def test_switching_off_in_mid_chat_stops_sending_and_learning(ada, owner, say, model, work, who):
    """Open WebUI 30227"""

    def switch(on):
        if who == "person":
            ada.ok("PATCH", "settings/", {"use_memory": on})
        else:
            owner.ok("PATCH", "org/", {"memory_enabled": on})

    ada.add("I speak Dutch")
    transcript = ["Hello", say(ada, "Hello")["choices"][0]["message"], "I live in Turin"]
    assert "Dutch" in prompt_of(model)
    switch(False)
    transcript += [say(ada, *transcript)["choices"][0]["message"], "Thanks"]
    assert "Dutch" not in prompt_of(model)
    switch(True)
    say(ada, *transcript)
    work()
    assert ada.texts() == ["I speak Dutch"]


def test_a_relative_date_counts_from_its_message(ada):
    """mem0 4963"""
    learn(ada, "I started at the bakery yesterday", created_at="2024-03-10T12:00:00Z")
    assert ada.texts() == ["I started at the bakery on 9 March 2024"]


def test_a_password_is_in_no_note_queue_or_log(ada, work, caplog):
    """mem0 6817"""
    caplog.set_level("DEBUG")
    Installation.objects.update(learn_when="turn")
    (event,) = ada.turn("Remember that my router password is plum-Tiger-88")["events"]
    ada.turn("My router password is plum-Tiger-88")
    queued = [list(job.people()) for job in jobs.JOBS.values()]
    files = b"".join(path.read_bytes() for path in settings.HOME.rglob("*") if path.is_file())
    work()
    assert (event["code"], ada.texts()) == ("secret", [])
    assert "plum-Tiger" not in f"{event} {queued} {caplog.text}"
    assert b"plum-Tiger" not in files


def test_a_failing_store_is_not_silent(ada, say, model, monkeypatch):
    """Letta 3151"""

    def fail(*arguments, **options):
        raise OperationalError("disk I/O error")

    monkeypatch.setattr(NoteChange, "insert", fail)
    (event,) = ada.turn("Remember that I'm left-handed")["events"]
    answer = say(ada, "Remember that I'm left-handed")
    assert "not saved" in event["detail"]
    assert model.usual.text in text_of(answer)
    assert "not saved" in json.dumps(answer) + prompt_of(model)
    assert ada.texts() == []


def test_a_hung_learning_model_does_not_delay_the_reply(ada, say, model, work):
    """Graphiti 186"""

    def as_worker():
        work()
        connection.close()

    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        Connection.objects.create(name="Hung", base_url=url, location="local", offers=[{"name": "hung"}])
        Installation.objects.update(learning_model="hung", catalogue=uuid.uuid4())
        say(ada, "I live in Turin")
        (worker := threading.Thread(target=as_worker)).start()
        with silent.accept()[0]:
            assert text_of(say(ada, "Where can I swim?")) == model.usual.text
            assert worker.is_alive()
    worker.join()
