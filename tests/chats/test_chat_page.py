import re

import pytest
from playwright.sync_api import expect

from chats.models import Chat
from providers import refresh
from providers.models import Connection
from tests.support.looks import PHONE, assert_usable
from tests.support.model_server import Reply
from tests.support.talking import eventually
from training import material


@pytest.fixture
def upstream(connect):
    return connect()


@pytest.fixture
def page(upstream, ada, browse):
    return browse(ada, "/chats/")


def write(page, text):
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_label("You", exact=True).last).to_contain_text(text)


def say(page, text):
    write(page, text)
    expect(page.get_by_role("button", name="Send", exact=True)).to_be_visible()


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def chip(page):
    page.locator("#chip").click()
    dialog = page.get_by_role("dialog", name="Memory in this chat")
    expect(dialog).to_be_visible()
    return dialog


def prompt(upstream):
    return "\n".join(message["content"] for message in upstream.completions[-1].body["messages"])


def test_an_answer_streams_in_as_safe_markdown_and_is_kept(page, upstream):
    assert_usable(page)
    hostile = "<script>alert(1)</script> ![x](http://127.0.0.1:9/a.png) [click](javascript:alert(1))"
    upstream.replies = [Reply(f"# Bread\n\nBake it **hot**.\n\n{hostile}")]
    say(page, "How do I bake <b>bread</b>?")
    for _ in range(2):
        answer = page.get_by_label("Answer")
        expect(answer.locator("strong")).to_have_text("hot")
        expect(answer).to_contain_text("<script>")
        assert page.locator("#transcript").locator("img, script, b, a[href^=javascript]").count() == 0
        expect(page.get_by_role("navigation", name="Chats")).to_contain_text("How do I bake")
        assert_usable(page)
        page.reload()


def test_stop_cancels_the_model_and_keeps_what_it_said(page, upstream, ada):
    upstream.replies = [Reply("First second", pace=600)]
    write(page, "Hello")
    expect(page.get_by_label("Answer")).to_have_text("First")
    press(page, "Stop")
    eventually(lambda: upstream.completions[0].abandoned and Chat.objects.get().messages.count() == 2)
    press(page, "Try again")
    expect(page.get_by_label("Answer")).to_contain_text("Here is my answer.")
    page.reload()
    expect(page.get_by_role("article")).to_have_count(2)


@pytest.mark.parametrize(
    ("reply", "said"),
    [(Reply("Slow down", status=429), "limiting requests"), (Reply("One two three", cut_after=1), "broke off")],
)
def test_a_failing_model_loses_no_message(page, upstream, reply, said):
    upstream.replies = [reply]
    say(page, "Hello there")
    expect(page.locator(".event")).to_contain_text(said)
    assert_usable(page)
    press(page, "Try again")
    expect(page.get_by_label("Answer")).to_contain_text("Here is my answer.")
    assert prompt(upstream) == "Hello there"


def test_a_message_that_the_server_never_got_returns_to_the_composer(page):
    page.route("**/answers/", lambda route: route.abort())
    page.get_by_label("Message").fill("A long thought")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("did not answer")
    expect(page.get_by_label("Message")).to_have_value("A long thought")


def test_remember_that_saves_and_can_be_undone(page, ada, upstream):
    say(page, "Remember that my oven shows Celsius.")
    expect(page.locator(".event")).to_contain_text("Saved to memory: my oven shows Celsius.")
    assert "The note was saved." in prompt(upstream)
    assert_usable(page)
    press(page, "Undo")
    expect(page.locator(".event")).to_contain_text("Undone")
    say(page, "Remember that my password is plum-Tiger-88")
    expect(page.locator(".event").last).to_contain_text("Not saved.")
    assert ada.texts() == []


def test_remember_this_trims_an_answer_into_a_note(page, ada):
    say(page, "Hello")
    press(page.get_by_label("Answer"), "Remember this")
    expect(page.get_by_label("Note", exact=True)).to_have_value("Here is my answer.")
    assert_usable(page)
    page.get_by_label("Note", exact=True).fill("x" * 300)
    press(page, "Save note")
    expect(page.get_by_role("alert")).to_contain_text("240 characters")
    page.get_by_label("Note", exact=True).fill("My bread bakes at 230 degrees")
    press(page, "Save note")
    expect(page.locator(".event")).to_contain_text("Saved to memory")
    [note] = ada.ok("GET", "notes/")["results"]
    page.goto("/settings/memory/")
    page.get_by_role("link", name="a chat").click()
    expect(page.locator(f"#message-{note['message']}")).to_have_class(re.compile("linked"))


def test_forget_deletes_only_the_note_that_is_picked(page, ada):
    for text in ("My kayak is called Juniper", "I keep a kayak paddle at the office", "My oven shows Celsius"):
        ada.add(text)
    say(page, "Forget the kayak")
    choices = page.get_by_label("Notes to forget").get_by_role("listitem")
    expect(choices).to_have_count(2)
    assert len(ada.texts()) == 3
    assert_usable(page)
    press(choices.filter(has_text="Juniper"), "Forget this")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    assert "My kayak is called Juniper" not in ada.texts()
    dialog = chip(page)
    expect(dialog.locator("#exact-text")).to_contain_text("[removed since]")
    expect(dialog).not_to_contain_text("Juniper")
    press(dialog, "Close")
    press(page, "Undo")
    expect(page.get_by_text("The note is back")).to_be_visible()
    assert len(ada.texts()) == 3


def test_the_exact_text_is_what_the_model_received(page, ada, upstream):
    ada.ok("POST", "import/", {"text": "\n".join(["My kayak is called <Juniper>", *material.notes(80)])})
    say(page, "Ideas for pottery?")
    say(page, "What is my kayak called?")
    dialog = chip(page)
    standing, recalled = dialog.locator("#exact-text").text_content().split("\n\n")
    first, _, last = upstream.completions[-1].body["messages"]
    assert first["content"] == f"{standing}\n\nIdeas for pottery?"
    assert last["content"] == f"What is my kayak called?\n\n{recalled}"
    expect(dialog.get_by_label("Sent to the model")).to_contain_text("<Juniper>")
    expect(dialog.get_by_label("Not sent")).to_contain_text("There was no room")
    assert_usable(page)


def test_a_later_note_waits_for_refresh_and_the_switch_holds_at_once(page, ada, upstream):
    say(page, "Hello")
    ada.add("My oven shows Celsius")
    say(page, "Bread?")
    assert "Celsius" not in prompt(upstream)
    expect(page.locator("#chip")).to_contain_text("1 waiting")
    assert_usable(page)
    press(chip(page), "Refresh memory")
    expect(page.locator("#chip")).not_to_contain_text("waiting")
    press(page, "Close")
    say(page, "And rolls?")
    assert "Celsius" in prompt(upstream)
    chip(page).get_by_role("switch", name="Memory in this chat").click()
    expect(page.locator("#chip")).to_contain_text("off")
    page.keyboard.press("Escape")
    say(page, "And buns?")
    assert "Celsius" not in prompt(upstream)
    assert "tools" not in upstream.completions[-1].body


def test_an_outside_model_gets_notes_after_send_for_this_chat(upstream, connect, ada, browse):
    connect("outside")
    ada.add("My oven shows Celsius")
    page = browse(ada, "/chats/")
    page.get_by_label("Model").select_option(label="Scripted/scripted (outside)")
    say(page, "Hello")
    assert "Celsius" not in prompt(upstream)
    expect(page.locator("#outside")).to_be_visible()
    assert_usable(page)
    press(page, "Send for this chat")
    expect(page.locator("#outside")).to_be_hidden()
    say(page, "Bread?")
    assert "Celsius" in prompt(upstream)


def test_a_temporary_chat_has_no_memory_and_is_not_listed(page, ada, upstream):
    ada.add("My oven shows Celsius")
    page.get_by_label("Temporary chat").check()
    expect(page.get_by_text("deleted after 30 days")).to_be_visible()
    say(page, "Remember that I drive a van.")
    expect(page.locator(".event")).to_contain_text("A temporary chat has no memory")
    expect(page.get_by_text("No chats yet.")).to_be_visible()
    assert "Celsius" not in prompt(upstream)


def test_a_projects_chat_leads_with_its_instructions_and_keeps_its_notes(upstream, ada, browse):
    project = ada.project("Harbour", instructions="Answer as a skipper.")
    page = browse(ada, "/chats/")
    page.get_by_label("Project").select_option(label="Harbour")
    say(page, "Remember that the boat is moored at pier 4.")
    assert prompt(upstream).startswith("Answer as a skipper.")
    assert ada.ok("GET", "notes/")["results"][0]["project"] == project


def test_a_chat_can_be_renamed_archived_and_deleted(page):
    say(page, "Hello")
    listed = page.locator("#chat-list")
    press(page, "Rename")
    page.get_by_label("Title").fill("Greetings")
    page.keyboard.press("Enter")
    expect(listed).to_have_text("Greetings")
    press(page, "Archive")
    expect(listed).to_have_text("No chats yet.")
    press(page, "Archived")
    expect(listed).to_have_text("Greetings")
    press(page, "Delete")
    with page.expect_navigation():
        press(page, "Delete chat")
    assert not Chat.objects.exists()


def test_the_transcript_shows_what_memory_is_doing(page, ada, upstream):
    ada.add("My oven shows Celsius")
    held = []
    page.route("**/answers/", lambda route: held.append(route))
    call = {
        "id": "1",
        "type": "function",
        "function": {"name": "read_memory_file", "arguments": '{"path": "MEMORY.md"}'},
    }
    upstream.replies = [Reply(), Reply("", tool_calls=[call])]
    for message, sign in (("Remember that I drive a van.", "Updating memory"), ("What do you know?", "Reading memory")):
        write(page, message)
        expect(page.get_by_text(sign)).to_be_visible()
        eventually(lambda: page.title() and held)
        held.pop().continue_()
        expect(page.get_by_role("button", name="Send", exact=True)).to_be_visible()
    expect(page.get_by_text("Browsing memories")).to_be_visible()
    assert upstream.completions[-1].body["messages"][-1]["role"] == "tool"


def test_with_no_model_the_page_says_how_to_connect_one_and_memory_works(owner, browse, model_server):
    page = browse(owner, "/chats/")
    say(page, "Remember that my oven shows Celsius.")
    dialog = chip(page)
    expect(dialog).to_contain_text("my oven shows Celsius.")
    press(dialog, "Close")
    say(page, "Forget my oven")
    expect(page.get_by_label("Notes to forget")).to_contain_text("Celsius")
    assert_usable(page)
    page.get_by_role("link", name="Connect a model").click()
    assert_usable(page)
    page.get_by_role("link", name="llama.cpp").click()
    page.get_by_label("Address").fill(model_server.url)
    page.get_by_label("It runs on my machines").check()
    press(page, "Test")
    expect(page.locator("#found")).to_contain_text("A window of 8,192 tokens")
    assert_usable(page)
    press(page, "Save")
    expect(page.get_by_text("On your machines")).to_be_visible()
    page.goto("/chats/")
    say(page, "How hot for bread?")
    assert "Celsius" in prompt(model_server)


def test_another_apps_chat_is_in_recents_with_its_memory_on_a_phone(ada, browse):
    ada.add("My oven shows Celsius")
    ada.turn("How hot for bread?")
    page = browse(ada, "/chats/", viewport=PHONE)
    press(page.get_by_role("main"), "Recents")
    page.get_by_role("link", name="Chat in Test app").click()
    expect(page.get_by_text("This chat is from Test app")).to_be_visible()
    expect(chip(page).get_by_label("Sent to the model")).to_contain_text("Celsius")


def test_an_owner_connects_a_shared_app_and_a_person_allows_it(owner, ada, browse):
    console = browse(owner, "/console/apps/")
    console.get_by_label("Name").fill("Office chat")
    press(console, "Make its key")
    expect(console.locator("#secret")).to_have_value(re.compile("rmbapp_"))
    assert_usable(console)
    page = browse(ada, "/settings/apps/")
    expect(page.get_by_text("see the notes sent through it")).to_be_visible()
    page.get_by_label("Allow this app").check()
    press(page, "Save")
    expect(page.locator("#notice")).to_have_text("Saved.")
    expect(page.get_by_label("Learn from my chats")).not_to_be_checked()
    assert_usable(page)
    console.goto("/console/apps/")
    expect(console.get_by_text("Allowed by 1 person")).to_be_visible()


def test_a_title_holds_neither_a_note_nor_a_secret(page):
    say(page, "Remember that my oven shows Celsius.")
    say(page, "My password is plum-Tiger-88, is it strong?")
    expect(page.get_by_role("heading", level=1)).to_have_text("My password is …")


def test_a_chat_reopens_on_its_own_model_and_never_slips_to_another(upstream, connect, ada, browse):
    connect("outside")
    page = browse(ada, "/chats/")
    say(page, "A private matter")
    private = page.url
    page.goto("/chats/")
    page.get_by_label("Model").select_option("Scripted/scripted")
    page.goto(private)
    expect(page.get_by_label("You", exact=True)).to_be_visible()
    expect(page.get_by_label("Model")).to_have_value("scripted")
    Connection.objects.update(offers=[{"name": "another"}])
    refresh.announce_change()
    page.reload()
    expect(page.get_by_label("Model")).to_contain_text("Choose a model")
    page.get_by_label("Message").fill("Go on")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Model")).to_be_focused()
    assert len(upstream.completions) == 1
