from playwright.sync_api import expect

from tests.support.looks import assert_usable
from tests.support.states import KAYAK, OVEN, ROWING
from tests.support.steps import confirm, expect_heading, expect_notes, expect_notice, field, follow, press


def test_a_project_is_made_given_instructions_and_notes_erased_and_deleted(ada, browse):
    ada.add(OVEN)
    page = browse(ada)
    follow(page, "Projects")
    assert_usable(page)
    field(page, "Name").fill("Harbour")
    press(page, "Create project")
    page.get_by_role("textbox", name="Instructions").fill("Write like a sailor.\nBe brief.")
    press(page, "Save project")
    expect_notice(page, "The project is saved")
    field(page, "Project only").check()
    expect_notice(page, "No note was deleted")
    field(page, "Add a note").fill(KAYAK)
    press(page, "Add note")
    expect_notes(page, KAYAK)
    field(page, "Paste notes").fill(ROWING)
    press(page, "Import")
    expect_notice(page, "Imported 1 note")
    expect(page.get_by_text("3 of 300 notes used in your whole account")).to_be_visible()
    assert_usable(page)

    turn = ada.turn("Hello", ada.chat(project=page.url.split("/")[-2]))
    assert (turn["instructions"], len(turn["sent"])) == ("Write like a sailor.\nBe brief.", 2)
    assert OVEN not in turn["standing"]

    press(page, "Delete project")
    expect(page.get_by_role("dialog")).to_contain_text("2 notes and 1 chat")
    press(page, "Cancel")
    confirm(page, "Erase project memories")
    expect_notice(page, "Erased 2 notes")
    confirm(page, "Delete project")
    expect_heading(page, "Projects")
    assert (ada.texts(), ada.ok("GET", "chats/")["results"]) == ([OVEN], [])


def test_someone_elses_project_is_a_missing_page(ada, stranger, browse):
    page = browse(stranger, f"/projects/{ada.project()}/")
    expect_heading(page, "Not found")
    assert_usable(page)
