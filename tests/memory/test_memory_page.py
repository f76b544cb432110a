import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from memory import writing
from memory.change import Origin
from memory.models import Source
from tests.support.cast import Caller
from tests.support.looks import PHONE, assert_usable
from tests.support.states import (
    KAYAK,
    OVEN,
    ROWING,
    SECRET,
    SENSITIVE,
    age,
    change_plan,
    damage_notes_key,
    given,
    learn,
)
from tests.support.steps import MEMORY, confirm, expect_notes, expect_notice, field, follow, press, row_of, sign_in


@pytest.fixture
def page(ada, browse):
    """Ada's Memory page, with one note."""
    ada.add(OVEN, kind="fact")
    return browse(ada, MEMORY)


def add(page, text):
    field(page, "Add a note").fill(text)
    press(page, "Add note")


def shelves(count):
    return {"text": "\n".join(f"My shelf number {number} is made of oak" for number in range(count))}


def test_a_guest_is_asked_to_sign_in_and_comes_back_to_the_first_run_form(ada, browse):
    page = browse(None, MEMORY, viewport=PHONE)
    assert_usable(page)
    follow(page, "Sign in to use memory")
    sign_in(page)
    field(page, "About me").fill(f"I teach maths in Leeds\n{SECRET}")
    field(page, "How I want answers").fill("Short")
    press(page, "Save these notes")
    expect(page.get_by_role("alert")).to_contain_text("Line 2")
    assert_usable(page)
    assert ada.texts() == []
    field(page, "About me").fill("I teach maths in Leeds")
    press(page, "Save these notes")
    expect_notes(page, "Short", "I teach maths in Leeds")
    expect(page.locator("h2.group")).to_have_text(["Instructions 1", "Facts 1"])
    expect(page.get_by_text("2 of 300 notes used")).to_be_visible()


def test_a_note_is_added_pinned_edited_restored_deleted_and_brought_back(ada, page):
    field(page, "Kind").select_option("Fact")
    add(page, ROWING)
    expect_notes(page, ROWING, OVEN)
    expect(row_of(page, ROWING)).to_contain_text("From the Memory page")
    press(row_of(page, OVEN), "Pin")
    expect_notes(page, OVEN, ROWING)

    dialog = page.get_by_role("dialog")
    press(row_of(page, OVEN), "Edit")
    field(dialog, "Note").fill("My oven shows Fahrenheit")
    press(dialog, "Save")
    expect(row_of(page, "My oven shows Fahrenheit")).to_contain_text("Edited by you")
    press(row_of(page, "My oven shows Fahrenheit"), "Edit")
    expect(dialog).to_contain_text(OVEN)
    assert_usable(page)
    press(dialog, "Restore")
    expect_notes(page, OVEN, ROWING)

    press(row_of(page, OVEN), "Delete")
    expect_notes(page, ROWING)
    assert ada.texts() == [ROWING]
    assert_usable(page)
    press(page, "Undo")
    expect_notes(page, OVEN, ROWING)


def test_all_of_that_works_by_keyboard(ada, page):
    keyboard = page.keyboard

    def tab_to(target):
        for _ in range(40):
            keyboard.press("Tab")
            if target.evaluate("target => target === document.activeElement"):
                return
        pytest.fail("Tab does not reach it.")

    tab_to(field(page, "Add a note"))
    keyboard.type(f"{KAYAK}\n")
    expect(row_of(page, KAYAK)).to_be_visible()
    expect(field(page, "Add a note")).to_be_focused()
    edit = row_of(page, KAYAK).get_by_role("button", name="Edit")
    tab_to(edit)
    keyboard.press("Enter")
    expect(field(page, "Note")).to_be_focused()
    keyboard.press("Escape")
    expect(edit).to_be_focused()
    tab_to(row_of(page, KAYAK).get_by_role("button", name="Delete"))
    keyboard.press("Enter")
    expect_notes(page, OVEN)
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    keyboard.press("Enter")
    expect(row_of(page, KAYAK)).to_be_visible()
    expect(page.locator("#notes")).to_be_focused()
    tab_to(field(page, "Use memory"))
    keyboard.press("Space")
    expect(page.locator("#state")).to_contain_text("Memory is off")
    expect(field(page, "Use memory")).to_be_focused()


def test_a_refusal_keeps_the_text_and_only_a_sensitive_one_can_be_overruled(ada, page):
    add(page, SECRET)
    expect(page.get_by_role("alert")).to_contain_text("password")
    expect(field(page, "Add a note")).to_have_value(SECRET)
    expect(page.get_by_role("button", name="Keep it anyway")).to_have_count(0)
    add(page, SENSITIVE)
    press(page, "Keep it anyway")
    expect(row_of(page, SENSITIVE)).to_be_visible()
    assert ada.ok("GET", "settings/")["include_sensitive"] is False
    assert SENSITIVE in given(ada)


def test_a_note_on_the_same_subject_says_what_it_replaced(ada, page):
    add(page, "My oven shows Fahrenheit")
    expect_notice(page, f"This replaces “{OVEN}”")
    press(page, "Undo")
    expect_notice(page, "Undone")
    expect_notes(page, OVEN)


def test_markup_in_a_note_a_name_or_a_search_stays_text(ada, browse):
    text = '<img src=x onerror="alert(1)"> ' + "w" * 150
    ada.add(text, project=ada.project("<b>" + "W" * 90))
    app = Caller(ada.person, "<i>App")
    app.add(ROWING)
    app.turn(f"Remember that {KAYAK}")
    page = browse(ada, MEMORY)
    expect(row_of(page, text)).to_contain_text("<b>W")
    expect(row_of(page, ROWING)).to_contain_text("From <i>App")
    expect(row_of(page, KAYAK)).to_contain_text("From a chat in <i>App")
    assert_usable(page)
    field(page, "Search memories").fill("<i>zzqx</i>")
    expect(page.get_by_text("No memories match “<i>zzqx</i>”.")).to_be_visible()


def test_search_filters_and_the_project_picker_narrow_the_list(ada, browse):
    dog = "I have a golden retriever"
    ada.add(dog, kind="fact")
    ada.add(ROWING, kind="context")
    ada.add(KAYAK, kind="other", project=ada.project())
    page, urls = browse(ada, MEMORY), []
    page.on("request", lambda request: urls.append(request.url))
    field(page, "Search memories").press_sequentially("juni")
    expect_notes(page, KAYAK)
    field(page, "Search memories").fill("my pet dog")
    expect_notes(page, dog)
    field(page, "Search memories").clear()
    field(page, "Context").check()
    expect_notes(page, ROWING)
    field(page, "Project").select_option("Harbour")
    expect(page.get_by_text("No memories match these filters.")).to_be_visible()
    field(page, "All").check()
    expect_notes(page, KAYAK)
    assert "juni" not in str(urls)


def test_load_more_keeps_its_place_when_a_note_is_deleted(ada, browse):
    ada.ok("POST", "import/", shelves(30))
    page = browse(ada, MEMORY)
    rows = page.locator(".notes li")
    expect(rows).to_have_count(20)
    press(page, "Load more")
    expect(rows).to_have_count(30)
    press(rows.last, "Delete")
    expect(rows).to_have_count(29)


def test_the_page_and_its_search_take_as_many_queries_with_many_notes_as_with_one(ada):
    client = ada.signed_in()

    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get(MEMORY)
            client.post(f"{MEMORY}list/", {"q": "oak"})
        return len(captured)

    ada.add("The oak is tall", project=ada.project())
    queries()  # what a process reads only once
    few = queries()
    ada.ok("POST", "import/", shelves(60))
    for name in ("One", "Two"):
        ada.add("The oak is tall", project=ada.project(name))
    assert queries() == few


def test_a_note_is_moved_into_a_project_and_out_again(ada, browse):
    project = ada.project()
    ada.add(KAYAK)
    page = browse(ada, MEMORY)
    press(page, "Edit")
    field(page.get_by_role("dialog"), "Used in").select_option("Harbour")
    press(page, "Save")
    expect(row_of(page, KAYAK)).to_contain_text("Harbour")
    assert ada.ok("GET", "notes/")["results"][0]["project"] == project
    press(page, "Use in all chats")
    expect(row_of(page, KAYAK)).not_to_contain_text("Harbour")


def test_what_was_learned_is_marked_once_and_a_conflict_is_shown(ada, browse):
    ada.add("I live in Ghent")
    learn(ada, "I live in Porto")
    page = browse(ada, MEMORY)
    row = row_of(page, "I live in Porto")
    expect(row).to_contain_text("80% sure")
    expect(row).to_contain_text("This may contradict “I live in Ghent”")
    expect(row.get_by_role("link", name="a chat")).to_be_visible()
    assert_usable(page)
    press(row, "Keep both")
    expect(row).not_to_contain_text("contradict")
    expect(row.get_by_text("New", exact=True)).to_be_visible()
    page.reload()
    expect(row.get_by_text("New", exact=True)).to_have_count(0)


def test_an_agents_instruction_waits_for_approval(ada, browse):
    text = "Always answer in bullet points"
    writing.add(ada.actor, text, kind="instruction", origin=Origin(Source.AGENT, "Coder"))
    page = browse(ada, MEMORY)
    expect(row_of(page, text)).to_contain_text("From Coder")
    expect(row_of(page, text)).to_contain_text("waits for your approval")
    assert text not in given(ada) + ada.ok("GET", "export/md/")
    press(page, "Approve")
    expect(row_of(page, text)).not_to_contain_text("waits")
    assert text in given(ada)


def test_the_link_after_forget_offers_just_those_notes(ada, stranger, browse):
    ada.add(OVEN)
    ids = [ada.add(KAYAK)["id"], ada.add(ROWING)["id"], stranger.add("I grow tomatoes")["id"], "nonsense"]
    page = browse(None, f"{MEMORY}?forget={','.join(ids)}")
    follow(page, "Sign in to use memory")
    sign_in(page)
    expect_notes(page, KAYAK, ROWING)
    assert_usable(page)
    press(row_of(page, KAYAK), "Delete")
    expect_notes(page, ROWING)
    assert ada.texts() == [ROWING, OVEN]
    press(page, "Undo")
    expect_notes(page, KAYAK, ROWING)


def test_each_switch_saves_itself(ada, page):
    def change(action):
        with page.expect_response("**/switches/*/"):
            action()
        expect(page.locator("#switches .htmx-request")).to_have_count(0)

    change(field(page, "Include sensitive topics").click)
    change(field(page, "Search past chats").click)
    change(field(page, "Never send them").click)
    field(page, "How much room notes may take").fill("400")
    change(lambda: page.keyboard.press("Enter"))
    change(field(page, "Use memory").click)
    expect(field(page, "Include sensitive topics")).to_be_disabled()
    expected = {"include_sensitive": True, "search_past_chats": True, "outside_models": "never", "room_tokens": 400}
    assert ada.ok("GET", "settings/").items() >= (expected | {"use_memory": False}).items()


def test_a_switch_that_could_not_be_saved_does_not_look_saved(page):
    page.route("**/switches/use_memory/", lambda route: route.abort())
    field(page, "Use memory").click()
    expect_notice(page, "The server did not answer")
    expect(field(page, "Use memory")).to_be_checked()


def test_the_page_says_what_the_owner_and_the_plan_rule_out(ada, owner, browse):
    ada.add(OVEN)
    owner.ok("PATCH", "org/", {"memory_enabled": False, "allow_outside_models": False})
    change_plan(
        includes_past_chats=False, offers_until_deleted=False, offers_30_days=False, upgrade_message="Get Plus."
    )
    page = browse(ada, MEMORY)
    for text in ("switched memory off for everyone", "has blocked notes to outside models", "Get Plus."):
        expect(page.get_by_text(text)).to_be_visible()
    expect(field(page, "Search past chats")).to_be_disabled()
    retention = field(page, "How long to keep memories")
    expect(retention.locator("option")).to_have_text(["90 days", "Keep until deleted"])
    expect(retention).to_have_value("")
    assert_usable(page)


def test_shortening_retention_first_says_how_many_notes_will_go(ada, page):
    age(ada, ada.add(ROWING), days=45)
    retention = field(page, "How long to keep memories")
    retention.select_option("30 days")
    expect(page.get_by_role("dialog")).to_contain_text("1 note will be deleted now")
    press(page, "Cancel")
    expect(retention).to_have_value("")
    assert len(ada.texts()) == 2
    retention.select_option("30 days")
    press(page, "Keep for 30 days")
    expect_notice(page, "Saved")
    expect(retention).to_have_value("30")
    assert ada.texts() == [OVEN]


def test_pasted_lines_are_imported_whole_or_not_at_all_and_can_be_exported(ada, page):
    field(page, "Paste notes").fill(f"- {ROWING}\n- {SENSITIVE}")
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("Line 2")
    assert ada.texts() == [OVEN]
    field(page, "Keep it anyway").check()
    press(page, "Import")
    expect_notice(page, "Imported 2 notes")
    with page.expect_download() as download:
        follow(page, "Plain text")
    assert download.value.path().read_text().splitlines() == [OVEN, ROWING, SENSITIVE]


@pytest.mark.parametrize(
    ("button", "left", "stays_on"),
    [("Erase account memories", [KAYAK], True), ("Delete all memory", [], True), ("Don't remember me", [], False)],
)
def test_each_erasure_asks_for_the_word(ada, page, button, left, stays_on):
    ada.add(KAYAK, project=ada.project())
    confirm(page, button, typed="delete")
    expect(page.get_by_role("alert")).to_contain_text("in capitals")
    assert len(ada.texts()) == 2
    confirm(page, button)
    expect_notice(page, "Erased")
    expect(field(page, "About me")).to_be_visible(visible=stays_on and not left)
    assert (ada.texts(), ada.ok("GET", "settings/")["use_memory"]) == (left, stays_on)


def test_when_memory_cannot_be_read_the_page_says_so_and_lists_nothing(ada, page):
    damage_notes_key()
    field(page, "Search memories").fill("oven")
    for _ in range(2):
        expect(page.get_by_role("alert")).to_contain_text("Memory could not be loaded")
        expect_notes(page)
        page.reload()
    expect(page.get_by_text("Save these notes")).to_have_count(0)
    assert_usable(page)
    confirm(page, "Delete all memory")
    expect(field(page, "About me")).to_be_visible()


def test_a_page_left_open_after_signing_out_asks_to_sign_in_again(ada, page, settings):
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    press(page, "Delete")
    expect(page.get_by_role("link", name="Sign in to use memory")).to_be_visible()
    assert ada.texts() == [OVEN]
