"""Previewing other assistants' files, and importing their conversations."""

import io
import tempfile
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from chats.models import Chat, Message
from tests.support.cast import LOCAL, Caller
from tests.transfer.test_file_readers import AGENT, CHATGPT, MEMORIES, raw, zipped
from transfer.conversations import processing as worker
from transfer.conversations.spool import Spool
from transfer.models import ImportBatch, ImportedChat, SuggestedNote


def claude(key, day, *texts):
    messages = [
        {"sender": ("human", "assistant")[at % 2], "text": text, "created_at": f"{day}T12:{at:02}:00Z"}
        for at, text in enumerate(texts)
    ]
    return {"uuid": key, "name": f"About {key}", "created_at": f"{day}T12:00:00Z", "chat_messages": messages}


CHATS = [
    claude("flats", "2025-03-01", "I live in Ghent. Which districts are quiet?", "I live to serve. Try Patershol."),
    claude("moving", "2026-03-01", "I live in Porto. Where can I moor a kayak?", "At the Douro marina."),
    claude("router", "2026-04-01", "My router password is plum-Tiger-88. I have diabetes.", "Noted."),
    claude("dinner", "2026-05-01", "I am a vegetarian. What shall I cook?", "Risotto."),
]


def send_file(caller, path, content, **fields):
    body = {"file": SimpleUploadedFile("upload", raw(content)), **fields}
    return caller.client.post(f"/api/v1/{path}", body).json()


def upload(caller, content):
    return caller.client.post("/api/v1/uploads/conversations/", raw(content), content_type="application/octet-stream")


def offered(caller):
    return {line["text"]: line for line in caller.ok("GET", "moving-in/offers/")["lines"]}


def found(caller, query):
    return caller.ok("POST", "history/search/", {"query": query, "model": LOCAL})["results"]


def nothing_is_left():
    return not any(model.objects.exists() for model in (ImportBatch, SuggestedNote, ImportedChat, Chat, Message))


@pytest.fixture
def searching(ada):
    ada.ok("PATCH", "settings/", {"search_past_chats": True})


def test_a_preview_says_what_would_be_added_split_skipped_or_refused(ada):
    ada.add("Likes tea")
    memories = MEMORIES | {"memory_files": [{"content": "The router password is plum-Tiger-88"}]}
    lines = send_file(ada, "import/preview/", memories)["lines"]
    assert [(line["fate"], line["split"], line["code"], bool(line["project"])) for line in lines] == [
        ("added", False, None, False),
        *[("added", True, None, False)] * 5,
        ("skipped", False, None, False),
        ("refused", False, "secret", False),
        ("added", False, None, True),
    ]
    assert (send_file(ada, "import/", memories)["code"], ada.texts()) == ("secret", ["Likes tea"])
    assert send_file(ada, "import/", memories, lines=[1, 9]) == {"added": 2, "skipped": 0}
    assert ada.texts() == ["The launch is in May.", "Ada is a vet.", "Likes tea"]


def test_dates_are_kept_and_a_second_import_adds_nothing(ada):
    assert send_file(ada, "import/", zipped(AGENT))["added"] == 3
    [note] = [note for note in ada.ok("GET", "notes/")["results"] if "mock" in note["text"]]
    assert note["created_at"] == note["updated_at"] == "2026-03-01T12:00:00Z"
    assert send_file(ada, "import/", zipped(AGENT)) == {"added": 0, "skipped": 3}


def test_several_users_memories_need_a_choice(ada):
    listing = [{"memory": "Keeps bees", "user_id": "ada"}, {"memory": "Rides a tandem", "user_id": "bram"}]
    assert not any(line["ticked"] for line in send_file(ada, "import/preview/", listing)["lines"])
    assert send_file(ada, "import/", listing)["code"] == "several_users"
    assert send_file(ada, "import/", listing, lines=[1])["added"] == 1


def test_conversations_become_searchable_and_their_notes_are_only_offered(ada, stranger, searching, work):
    assert (upload(ada, CHATS).status_code, ada.ok("GET", "moving-in/")["working"]) == (202, True)
    assert upload(ada, CHATS).json()["code"] == "busy"
    work()
    assert ada.ok("GET", "moving-in/") == {"working": False, "total": 4, "read": 4, "kept": 4, "known": 0, "offered": 2}
    best = found(ada, "mooring a kayak")[0]
    assert (best["title"], best["created_at"][:10]) == ("About moving", "2026-03-01")
    ada.ok("POST", f"chats/{best['chat']}/learn/")
    assert (ada.texts(), offered(stranger)) == ([], {})

    offers = offered(ada)
    assert [text.rstrip(".") for text in offers] == ["I am a vegetarian", "I live in Porto"]
    porto = list(offers.values())[1]
    assert stranger.refused("POST", "moving-in/offers/", {"lines": [porto["line"]]}) == "empty"
    assert ada.ok("POST", "moving-in/offers/", {"lines": [porto["line"]]})["added"] == 1
    [note] = ada.ok("GET", "notes/")["results"]
    assert (note["text"], note["source"], note["created_at"][:10]) == (porto["text"], "import", "2026-03-01")
    assert offered(ada) == {}


def test_importing_again_adds_only_what_is_new(ada, searching, work):
    upload(ada, CHATS)
    work()
    ada.ok("POST", "moving-in/offers/", {"lines": [next(iter(offered(ada).values()))["line"]]})
    texts = [message["text"] for message in CHATS[1]["chat_messages"]]
    longer = claude("moving", "2026-03-01", *texts, "I work as a vet. Is there a clinic near it?")
    upload(ada, zipped({"conversations.json": [*CHATS, CHATS[0], longer]}))
    work()
    assert (Chat.objects.count(), Message.objects.count()) == (4, 9)
    assert [text.rstrip(".") for text in offered(ada)] == ["I work as a vet"]
    assert ada.ok("GET", "moving-in/")["known"] == 5


def test_importing_again_brings_no_deleted_chat_back(ada, searching, work):
    upload(ada, CHATS)
    work()
    ada.ok("DELETE", f"chats/{Chat.objects.first().pk}/")
    upload(ada, CHATS)
    work()
    assert Chat.objects.count() == len(CHATS) - 1


def test_without_search_no_conversation_is_kept_until_it_is_imported_with_search_on(ada, work):
    upload(ada, CHATS)
    work()
    assert (Chat.objects.count(), ImportBatch.objects.count(), len(offered(ada))) == (0, 0, 2)
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    upload(ada, CHATS)
    work()
    assert (Chat.objects.count(), len(offered(ada))) == (4, 2)


def test_what_the_assistant_had_saved_is_offered_too(ada, work):
    ada.add("Uses metric units")
    projects = [{"uuid": "p1", "name": "Apollo"}]
    upload(ada, zipped({"conversations.json": [CHATGPT], "memories.json": MEMORIES, "projects.json": projects}))
    work()
    offers = offered(ada)
    assert (offers["Keeps bees."]["ticked"], offers["Ada is a vet."]["ticked"]) == (False, True)
    assert "Uses metric units" not in offers
    ada.ok("POST", "moving-in/offers/", {"lines": [offers["The launch is in May."]["line"]]})
    assert [project["name"] for project in ada.ok("GET", "projects/")["results"]] == ["Apollo"]


@pytest.mark.parametrize("when", ["before the worker", "while it learns", "after it"])
@pytest.mark.parametrize(
    "call",
    [("POST", "erase/", {"confirm": "DELETE", "scope": "all"}), ("PATCH", "settings/", {"search_past_chats": False})],
)
def test_an_erasure_or_withdrawn_consent_takes_all_of_an_import(call, when, ada, searching, work, monkeypatch):
    upload(ada, CHATS)
    if when == "while it learns":
        propose = worker.propose_for_chat
        monkeypatch.setattr(worker, "propose_for_chat", lambda said: ada.ok(*call) and propose(said))
    if when != "before the worker":
        work()
    if when != "while it learns":
        ada.ok(*call)
    work()
    assert nothing_is_left()


def test_erasing_the_accounts_notes_stopping_or_waiting_drops_the_offers(ada, work):
    for drop in (
        lambda: ada.ok("POST", "erase/", {"confirm": "DELETE", "scope": "account"}),
        lambda: ada.ok("DELETE", "moving-in/"),
        lambda: SuggestedNote.objects.update(created_at=timezone.now() - timedelta(days=31)),
    ):
        upload(ada, CHATS)
        work()
        assert len(offered(ada)) == 2
        drop()
        work()
        assert not SuggestedNote.objects.exists()


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (raw(CHATS * 200)[:-20], "malformed_json"),
        (zipped({"conversations.json": CHATS})[:-30], "damaged_zip"),
        (zipped({"../conversations.json": CHATS}), "unsafe_zip"),
        (zipped({"conversations.json": b" " * 40_000_000}), "too_large"),
        (b"[" * 200 + b"]" * 200, "too_deep"),
        (b'[{"colour": "blue"}]', "unknown_layout"),
        (b"", "unknown_layout"),
        (b"[]", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_and_nothing_is_stored(content, code, ada, searching, work):
    assert upload(ada, content).json()["code"] == code
    work()
    assert nothing_is_left()


def test_a_tied_token_and_the_owners_switch_stop_an_import(ada, owner, work):
    assert upload(Caller(ada.person, project_id=ada.project()), CHATS).status_code == 403
    upload(ada, CHATS)
    owner.ok("PATCH", "org/", {"memory_enabled": False})
    work()
    assert nothing_is_left()
    assert upload(ada, CHATS).json()["code"] == "memory_off"


def test_no_file_holds_the_upload_in_the_clear(ada, searching, work):
    upload(ada, CHATS)
    for step in (work, lambda: None):
        stored = b"".join(path.read_bytes() for path in settings.HOME.rglob("*") if path.is_file())
        assert not any(word in stored for word in (b"Patershol", b"vegetarian", b"About moving"))
        step()


@given(st.binary(min_size=40, max_size=200), st.integers(0, 200), st.integers(0, 60))
def test_the_spool_reads_back_from_anywhere_what_the_disk_does_not_show(content, start, size):
    with tempfile.TemporaryFile() as file:
        spool = Spool(file, io.BytesIO(content))
        assert file.read() != content
        spool.seek(start)
        assert spool.read(size) == content[start : start + size]
