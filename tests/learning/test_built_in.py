from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import export_registry
from accounts.models import Installation, Person, SharedApp, Token
from chats.models import Chat, Message
from language import words
from language.subject.reading import read
from learning import runner
from learning.models import DeletedNote
from tests.support.cast import Caller

TURIN = "I live in Turin. Where can I swim?"


def told(caller, *texts, **fields):
    return caller.chat(messages=[{"role": "user", "content": text} for text in texts], **fields)


def learn(caller, chat):
    return caller.ok("POST", f"chats/{chat}/learn/")


def notes(caller):
    return caller.ok("GET", "notes/")["results"]


def contents(caller, chat):
    return [message["content"] for message in caller.ok("GET", f"chats/{chat}/")["messages"]]


def test_a_chat_is_learned_from_once_it_is_idle(ada, work, later):
    chat = ada.chat()
    turn = ada.turn(TURIN, chat)
    work()
    assert ada.texts() == []
    assert Chat.objects.get().learn_at > timezone.now() + timedelta(minutes=4)
    later()
    (note,) = notes(ada)
    assert (note["text"], note["source"], note["chat"]) == ("I live in Turin", "chat", chat)
    assert note["message"] == turn["message"]
    assert 0.7 <= note["confidence"] <= 1
    assert ada.ok("GET", "status/") == {"pending": 0}


def test_the_owner_can_have_each_turn_learned_from(ada, work):
    Installation.objects.update(learn_when="turn")
    ada.turn(TURIN)
    assert (ada.texts(), ada.ok("GET", "status/")) == ([], {"pending": 1})
    work()
    assert ada.texts() == ["I live in Turin"]


def test_earlier_messages_are_learned_from_only_on_request_and_only_once(ada, later):
    chat = told(ada, TURIN)
    ada.turn("ok thanks", chat)
    later()
    assert ada.texts() == []
    assert learn(ada, chat) == {"done": True}
    first = notes(ada)
    learn(ada, chat)
    assert [note["text"] for note in first] == ["I live in Turin"]
    assert notes(ada) == first


def test_a_long_chat_is_learned_from_to_its_end(ada, monkeypatch):
    monkeypatch.setattr(runner, "MESSAGES_PER_STEP", 2)
    learn(ada, told(ada, "hello", "thanks", "go on", "ok", TURIN))
    assert ada.texts() == ["I live in Turin"]


def test_nobody_else_can_have_a_chat_learned_from(ada, stranger):
    chat = told(ada, TURIN)
    assert stranger.refused("POST", f"chats/{chat}/learn/") == "not_found"
    assert Caller(ada.person, scope="read").refused("POST", f"chats/{chat}/learn/") == "forbidden"
    assert ada.texts() == stranger.texts() == []


@pytest.mark.parametrize("role", ["system", "developer", "assistant", "tool"])
def test_only_the_person_is_evidence(ada, role):
    learn(ada, ada.chat(messages=[{"role": role, "content": "I live in Turin"}]))
    assert ada.texts() == []


def test_what_is_learned_in_a_project_stays_there(ada):
    project = ada.project()
    learn(ada, told(ada, TURIN, project=project))
    assert [note["project"] for note in notes(ada)] == [project]


def test_a_date_is_read_in_the_persons_time_zone(ada):
    ada.ok("PATCH", "settings/", {"time_zone": "Pacific/Auckland"})
    message = {"role": "user", "content": "I started at the bakery yesterday", "created_at": "2024-03-10T20:00:00Z"}
    learn(ada, ada.chat(messages=[message]))
    assert ada.texts() == ["I started at the bakery on 10 March 2024"]


def test_a_sensitive_fact_is_learned_only_with_leave(ada):
    learn(ada, told(ada, "I have type 1 diabetes"))
    assert ada.texts() == []
    ada.ok("PATCH", "settings/", {"include_sensitive": True})
    learn(ada, told(ada, "I have type 1 diabetes"))
    assert ada.texts() == ["I have type 1 diabetes"]


def test_saying_it_again_raises_the_confidence(ada):
    learn(ada, told(ada, "I row on Sundays"))
    (before,) = notes(ada)
    learn(ada, told(ada, "I row on Sundays"))
    (after,) = notes(ada)
    assert after["confidence"] > before["confidence"]


@pytest.mark.parametrize("pinned", [False, True])
def test_a_note_that_the_person_wrote_or_pinned_is_kept_and_the_conflict_shown(ada, pinned):
    if pinned:
        learn(ada, told(ada, "I live in Ghent"))
        own = ada.ok("PATCH", f"notes/{notes(ada)[0]['id']}/", {"pinned": True})
    else:
        own = ada.add("I live in Ghent")
    learn(ada, told(ada, TURIN))
    assert [(note["text"], note["contradicts"]) for note in notes(ada)] == [
        ("I live in Turin", own["id"]),
        ("I live in Ghent", None),
    ]


def test_what_was_said_earlier_does_not_overturn_what_was_said_later(ada):
    earlier = told(ada, "I live in Ghent")
    learn(ada, told(ada, TURIN))
    learn(ada, earlier)
    assert ada.texts() == ["I live in Turin"]


def test_at_the_limit_only_a_learned_note_makes_room(ada):
    Installation.objects.update(note_limit=2)
    ada.add("I use A4 paper")
    learn(ada, told(ada, "I speak Dutch", TURIN))
    assert ada.texts() == ["I live in Turin", "I use A4 paper"]
    Installation.objects.update(note_limit=1)
    ada.ok("DELETE", f"notes/{notes(ada)[0]['id']}/")
    learn(ada, told(ada, "I speak Polish"))
    assert ada.texts() == ["I use A4 paper"]


SWITCHES = {
    "person": lambda ada, chat, on: ada.ok("PATCH", "settings/", {"use_memory": on}),
    "chat": lambda ada, chat, on: ada.ok("PATCH", f"chats/{chat}/memory/", {"enabled": on}),
    "owner": lambda ada, chat, on: Installation.objects.update(memory_enabled=on),
    "suspension": lambda ada, chat, on: Person.objects.update(is_active=on),
}


@pytest.mark.parametrize("switch", SWITCHES)
def test_consent_is_checked_again_when_the_job_runs(ada, later, switch):
    chat = ada.chat()
    ada.turn(TURIN, chat)
    SWITCHES[switch](ada, chat, False)
    later()
    SWITCHES[switch](ada, chat, True)
    learn(ada, chat)
    assert ada.texts() == []


@pytest.mark.parametrize("switch", ["person", "chat", "owner"])
def test_what_was_said_with_memory_off_is_never_learned(ada, switch):
    chat = ada.chat()
    SWITCHES[switch](ada, chat, False)
    ada.turn(TURIN, chat)
    SWITCHES[switch](ada, chat, True)
    ada.turn("I speak Dutch", chat)
    learn(ada, chat)
    assert ada.texts() == ["I speak Dutch"]


def test_a_temporary_chat_teaches_nothing(ada):
    learn(ada, told(ada, TURIN, temporary=True))
    assert ada.texts() == []


def test_a_shared_app_whose_leave_was_withdrawn_teaches_nothing(ada, later):
    app = SharedApp.objects.create(name="Team chat", kind="other", digest="d")
    through_app = Caller(ada.person, "Team chat")
    consent = Token.objects.filter(pk=ada.person.tokens.latest("created_at").pk)
    consent.update(shared_app=app)
    through_app.turn("I speak Dutch")
    later()
    through_app.turn(TURIN)
    consent.update(learns=False)
    later()
    assert ada.texts() == ["I speak Dutch"]


@pytest.mark.parametrize(("scope", "left"), [("all", []), ("account", ["I speak Dutch"])])
def test_an_erasure_takes_the_learning_still_to_be_done(ada, later, scope, left):
    ada.turn(TURIN)
    ada.turn("I speak Dutch", ada.chat(project=ada.project()))
    ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": scope})
    later()
    assert ada.texts() == left


def test_an_erasure_in_the_middle_of_a_job_wins(ada, later, monkeypatch):
    def erasing_meanwhile(*arguments, propose=runner.propose):
        ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
        return propose(*arguments)

    monkeypatch.setattr(runner, "propose", erasing_meanwhile)
    ada.turn(TURIN)
    later()
    assert ada.texts() == []


def test_a_deleted_note_is_not_learned_again_from_earlier_messages_in_any_wording(ada, later):
    note = ada.add("My kayak is called Juniper")
    ada.turn("I have a kayak named Juniper. I speak Dutch.")
    ada.ok("DELETE", f"notes/{note['id']}/")
    (kept,) = export_registry.export(ada.actor)["deletions"]
    assert "juniper" not in str(kept).lower()
    later()
    assert ada.texts() == ["I speak Dutch"]
    assert not DeletedNote.objects.exists()


def test_a_deleted_note_can_be_learned_from_a_later_message(ada, later):
    told(ada, "This one is never asked for")
    ada.ok("DELETE", f"notes/{ada.add('I live in Turin')['id']}/")
    ada.turn(TURIN)
    later()
    assert ada.texts() == ["I live in Turin"]


def test_no_fingerprint_is_kept_without_a_message_that_needs_it(ada, work):
    ada.ok("DELETE", f"notes/{ada.add('I speak Dutch')['id']}/")
    assert not DeletedNote.objects.exists()
    chat = told(ada, TURIN)
    ada.ok("DELETE", f"notes/{ada.add('I speak Dutch')['id']}/")
    assert DeletedNote.objects.exists()
    ada.ok("DELETE", f"chats/{chat}/")
    work()
    assert not DeletedNote.objects.exists()


def test_a_save_that_was_undone_is_not_learned(ada, later):
    ada.turn("I row on Sundays, what should I eat before?")
    (saved,) = ada.turn("Remember that I row on Sundays")["events"]
    ada.ok("POST", "undo/", {"undo": saved["undo"]})
    later()
    assert ada.texts() == []


def test_a_refused_command_is_not_learned_but_the_rest_of_its_message_is(ada, later):
    (event,) = ada.turn("Remember that I have type 1 diabetes. I speak Dutch.")["events"]
    ada.ok("PATCH", "settings/", {"include_sensitive": True})
    later()
    assert (event["code"], ada.texts()) == ("sensitive", ["I speak Dutch"])


def test_a_command_that_no_turn_carried_out_is_evidence(ada):
    learn(ada, told(ada, "Remember that I speak Dutch"))
    assert ada.texts() == ["I speak Dutch"]


def test_forget_reaches_what_has_not_been_learned_yet(ada, later):
    chat = ada.chat()
    for message in (TURIN, "I speak Dutch", "Forget that I live in Turin"):
        ada.turn(message, chat)
    later()
    assert ada.texts() == ["I speak Dutch"]


def test_another_apps_text_is_dropped_once_it_has_been_learned_from(ada, later):
    chat = ada.chat()
    ada.turn(TURIN, chat)
    later()
    ada.ok("POST", f"chats/{chat}/messages/", {"role": "assistant", "content": "In the Po, if you dare."})
    later()
    assert contents(ada, chat) == ["", ""]


def test_text_stays_for_past_chat_search(ada, later):
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    chat = ada.chat()
    ada.turn(TURIN, chat)
    later()
    assert (contents(ada, chat), ada.texts()) == ([TURIN], ["I live in Turin"])


def test_a_chat_on_the_site_keeps_its_transcript(ada):
    site = ada.signed_in()
    body = {"messages": [{"role": "user", "content": TURIN}]}
    chat = site.post("/api/v1/chats/", body, content_type="application/json").json()["id"]
    learn(ada, chat)
    assert (contents(ada, chat), ada.texts()) == ([TURIN], ["I live in Turin"])


def test_a_game_outlasts_the_text_that_began_it(ada, later):
    chat = ada.chat()
    for message in ("Let's role-play in a tavern.", "I work as a blacksmith.", "Let's stop the role-play.", TURIN):
        ada.turn(message, chat)
        later()
    assert ada.texts() == ["I live in Turin"]


def test_a_damaged_message_does_not_hold_up_the_next(ada):
    chat = told(ada, "I speak Dutch", TURIN)
    Message.objects.filter(pk=Message.objects.earliest("number").pk).update(sealed_content=b"damaged" * 9)
    learn(ada, chat)
    assert ada.texts() == ["I live in Turin"]


def test_a_message_that_the_learner_trips_over_does_not_hold_up_the_next(ada, monkeypatch):
    def tripping(text, *rest, propose=runner.propose):
        if text != TURIN:
            raise IndexError
        return propose(text, *rest)

    monkeypatch.setattr(runner, "propose", tripping)
    learn(ada, told(ada, "I speak Dutch", TURIN))
    assert ada.texts() == ["I live in Turin"]


def test_deleting_a_note_clears_its_words_from_the_caches(ada):
    ada.add("My kayak is red")
    note = ada.add("My kayak is called Juniper")
    assert read.cache_info().currsize > 0
    ada.ok("DELETE", f"notes/{note['id']}/")
    misses = words.stem.cache_info().misses
    words.stem("juniper")
    assert (read.cache_info().currsize, words.stem.cache_info().misses) == (0, misses + 1)
