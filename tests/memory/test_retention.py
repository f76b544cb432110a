from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import clock
from accounts.models import ClockJump
from accounts.tasks import heartbeat
from chats.models import Chat, Message
from memory.models import Note
from tests.support.cast import LOCAL, Caller, PersonFactory
from tests.support.states import KAYAK, OVEN, ROWING, age, change_plan, given


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on by so many days. No job runs."""
    real = timezone.now
    return lambda days: monkeypatch.setattr(timezone, "now", lambda: real() + timedelta(days=days))


def test_an_expired_note_is_gone_from_every_read_while_the_worker_is_down(ada, later):
    ada.ok("PATCH", "settings/", {"retention_days": 30})
    project = ada.project()
    note, chat = ada.add(KAYAK, pinned=True, project=project), ada.chat(project=project)
    later(29)
    assert KAYAK in given(ada, chat)
    later(31)
    reads = ["notes/", "notes/?q=kayak", f"export/txt/?project={project}", "export/md/", "export/json/"]
    answers = [ada.ok("GET", path) for path in [*reads, f"chats/{chat}/memory/"]]
    answers += [ada.turn("Forget my kayak", chat), ada.turn("My kayak?", ada.chat(project=project))]
    answers += [ada.ok("POST", "recall/", {"query": "kayak", "model": LOCAL, "project": project})]
    answers += [ada.signed_in().get(path).text for path in ("/settings/memory/", "/settings/data/export/")]
    assert "Juniper" not in str(answers)
    assert ada.refused("GET", f"notes/{note['id']}/history/") == "not_found"
    assert Note.objects.count() == 1


def test_the_job_deletes_what_has_expired_and_nothing_else(ada, stranger, work):
    ada.ok("PATCH", "settings/", {"retention_days": 90})
    age(ada, ada.add(OVEN), days=91)
    age(ada, ada.add(ROWING), days=89)
    age(stranger, stranger.add(KAYAK), days=4000)
    assert (ada.ok("GET", "status/"), stranger.ok("GET", "status/")) == ({"pending": 1}, {"pending": 0})
    work()
    assert (Note.objects.count(), ada.texts(), ada.ok("GET", "status/")) == (2, [ROWING], {"pending": 0})


def test_writing_restating_or_importing_starts_the_time_afresh_and_pinning_does_not(ada):
    notes = [ada.add(text) for text in (OVEN, ROWING, KAYAK, "I grow tomatoes")]
    for note in notes:
        age(ada, note, days=40)
    ada.add(OVEN)
    ada.ok("POST", "import/", {"text": ROWING})
    ada.ok("PATCH", f"notes/{notes[2]['id']}/", {"text": "My kayak is called Hazel"})
    ada.ok("PATCH", f"notes/{notes[3]['id']}/", {"pinned": True})
    ada.ok("PATCH", "settings/", {"retention_days": 30})
    assert ada.texts() == ["My kayak is called Hazel", ROWING, OVEN]


def test_a_longer_window_brings_no_expired_note_back(ada):
    ada.ok("PATCH", "settings/", {"retention_days": 30})
    age(ada, ada.add(OVEN), days=31)
    ada.ok("PATCH", "settings/", {"retention_days": None})
    assert ada.texts() == []


def test_a_plan_limits_the_choices_and_its_change_deletes_nothing(ada, work):
    age(ada, ada.add(OVEN), days=100)
    change_plan(offers_90_days=False, offers_until_deleted=False, upgrade_message="Ask about Plus.")
    work()
    assert (ada.texts(), ada.ok("GET", "settings/")["retention_days"]) == ([OVEN], None)
    assert ada.send("PATCH", "settings/", {"retention_days": 90}).json()["detail"] == "Ask about Plus."
    assert Caller(PersonFactory()).ok("GET", "settings/")["retention_days"] == 30


def test_a_temporary_chat_ends_after_30_days(ada, later, work):
    temporary, lasting = ada.chat(temporary=True), ada.chat()
    ada.turn("Hello", temporary)
    later(31)
    assert ada.refused("GET", f"chats/{temporary}/") == "not_found"
    work()
    assert ([str(chat.pk) for chat in Chat.objects.all()], Message.objects.count()) == ([lasting], 0)


def test_a_clock_that_jumps_ahead_hides_content_and_destroys_none(ada, later, work):
    ada.ok("PATCH", "settings/", {"retention_days": 90})
    ada.add(KAYAK, pinned=True)
    temporary = ada.chat(temporary=True)
    heartbeat()
    later(400)
    for _ in range(3):
        work()
        heartbeat()
    assert ada.texts() == []
    ada.ok("PATCH", "settings/", {"retention_days": None})  # as someone would who misses their notes
    later(0)
    heartbeat()
    work()
    assert (ada.texts(), ada.ok("GET", f"chats/{temporary}/")["temporary"]) == ([KAYAK], True)
    assert not ClockJump.objects.exists()


def test_a_jump_that_lasts_is_believed(ada, later, work, monkeypatch):
    monkeypatch.setattr(clock, "ROUNDS_TO_LAST", 3)
    ada.ok("PATCH", "settings/", {"retention_days": 90})
    ada.add(KAYAK)
    heartbeat()
    later(400)
    left = []
    for _ in range(4):
        heartbeat()
        work()
        left.append(Note.objects.count())
    assert left == [1, 1, 1, 0]
