"""Browse memories, Moving in and Connect."""

import json
import tomllib
import zipfile

from playwright.sync_api import expect

from tests.support.looks import assert_usable
from tests.transfer.test_conversations import CHATS
from tests.transfer.test_file_readers import MEMORIES, raw
from transfer.formats.common.zips import write_zip


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": raw(content)}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_the_zip_is_downloaded_edited_by_hand_and_brought_back(ada, browse):
    for text in ("I live in Ghent", "My dog is called Rex", "I work as a vet"):
        ada.add(text, kind="fact")
    page = browse(ada, "/settings/memory/files/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download zip").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        files = {path: archive.read(path).decode() for path in archive.namelist()}
    ada.add("I row on Sundays", kind="fact")

    page.get_by_label("Bring back an edited file or zip").set_input_files(file("same.zip", write_zip(files)))
    press(page, "Preview upload")
    expect(page.get_by_role("heading", name="No changes")).to_be_visible()

    files["facts.md"] = files["facts.md"].replace("Rex\n- I work as a vet", "Rexie\n- I play the <b>oboe</b>")
    page.get_by_label("Bring back an edited file or zip").set_input_files(file("edited.zip", write_zip(files)))
    press(page, "Preview upload")
    expect(page.locator(".lines .badge")).to_have_text(["Change", "Add", "Remove"])
    assert_usable(page)
    assert "I work as a vet" in ada.texts()
    press(page, "Apply changes")
    expect(page.get_by_text("Applied: 1 added, 1 changed, 1 removed.")).to_be_visible()
    assert ada.texts() == ["I play the <b>oboe</b>", "I row on Sundays", "My dog is called Rexie", "I live in Ghent"]


def test_a_file_is_edited_in_place(ada, browse):
    project = ada.project("Apollo")
    ada.add("The launch is in May", kind="context", project=project)
    page = browse(ada, "/settings/memory/files/")
    page.get_by_role("link", name="projects/apollo/context.md").click()
    assert "apollo" not in page.url
    text = page.get_by_role("textbox", name="projects/apollo/context.md")
    text.fill("- The launch is in June\n- My router password is plum-Tiger-88")
    press(page, "Preview changes")
    expect(page.get_by_role("button", name="Apply changes")).to_be_disabled()

    text.fill("- The launch is in June\n- I have diabetes")
    press(page, "Preview changes")
    press(page, "Apply changes")
    expect(page.get_by_role("alert")).to_contain_text("1 line was refused")
    assert_usable(page)
    page.get_by_label("Keep it anyway").check()
    press(page, "Apply changes")
    expect(page.get_by_text("Applied: 1 added, 1 changed.")).to_be_visible()
    notes = ada.ok("GET", f"notes/?project={project}")["results"]
    assert [note["text"] for note in notes] == ["I have diabetes", "The launch is in June"]


def test_a_file_is_previewed_and_only_ticked_lines_are_imported(ada, browse):
    ada.add("Likes tea")
    memories = MEMORIES | {"memory_files": [{"content": "I have diabetes\n\nThe router password is plum-Tiger-88"}]}
    page = browse(ada, "/settings/moving-in/")
    page.get_by_label("Or choose a file").set_input_files(file("memories.json", memories))
    press(page, "Import")
    expect(page.get_by_text("7 can be added (5 split from long entries), 1 skipped, 2 refused.")).to_be_visible()
    assert_usable(page)
    press(page, "Untick all")
    press(page, "Import ticked lines")
    expect(page.get_by_role("alert")).to_have_text("No line is chosen.")
    page.get_by_label("Ada is a vet.").check()
    page.get_by_label("Keep it anyway").check()
    expect(page.get_by_text("2 ticked")).to_be_visible()
    press(page, "Import ticked lines")
    expect(page.get_by_text("Imported 2 notes.")).to_be_visible()
    assert ada.texts() == ["I have diabetes", "Ada is a vet.", "Likes tea"]


def test_plain_pasted_lines_go_in_at_once_and_dated_ones_are_previewed(ada, browse):
    page = browse(ada, "/settings/moving-in/")
    page.get_by_label("Paste notes").fill("Keeps bees\nLikes tea")
    press(page, "Import")
    expect(page.get_by_text("Imported 2 notes.")).to_be_visible()
    page.get_by_label("Paste notes").fill("[2026-03-01] - Rows on Sundays")
    press(page, "Import")
    expect(page.locator(".lines")).to_contain_text("1 Mar 2026")
    press(page, "Cancel")
    expect(page.locator(".lines")).to_have_count(0)
    assert len(ada.texts()) == 2


def test_conversations_are_imported_behind_a_progress_bar_and_their_notes_reviewed(ada, browse, work):
    page = browse(ada, "/settings/moving-in/")
    chooser = page.get_by_label("A data export from ChatGPT or Claude")
    chooser.set_input_files(file("conversations.json", raw(CHATS)[:-9]))
    press(page, "Import conversations")
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    chooser.set_input_files(file("conversations.json", CHATS))
    press(page, "Import conversations")
    expect(page.get_by_role("progressbar", name="Reading your conversations")).to_have_attribute("max", "4")
    assert_usable(page)
    work()
    page.get_by_label("I live in Porto").uncheck()
    assert_usable(page)
    press(page, "Import ticked lines")
    expect(page.get_by_text("No notes wait for review.")).to_be_visible()
    assert [text.rstrip(".") for text in ada.texts()] == ["I am a vegetarian"]


def test_an_outside_agent_gets_a_token_only_with_consent(ada, browse, live):
    project = ada.project("Apollo")
    page = browse(ada, "/settings/connect/")
    form = page.get_by_role("form", name="Connect an agent")
    form.get_by_label("Name").fill("Coder")
    form.get_by_label("It works in").select_option(project)
    press(page, "Connect agent")
    expect(page.get_by_text("needs your consent")).to_be_visible()
    assert_usable(page)
    form.get_by_label("Send it my notes").check()
    press(page, "Connect agent")

    bearer = {"Authorization": f"Bearer {page.get_by_label('Its token').last.input_value()}"}
    assert_usable(page)
    codex, cursor = (
        page.locator("details", has_text=name).locator("pre").text_content() for name in ("Codex", "Cursor")
    )
    assert tomllib.loads(codex)["mcp_servers"]["remembrancer"] == {"url": f"{live}/mcp", "http_headers": bearer}
    assert json.loads(cursor)["mcpServers"]["remembrancer"] == {"url": f"{live}/mcp", "headers": bearer}
    token = ada.person.tokens.get(scope="agent")
    assert (token.name, str(token.project_id), token.local, token.send_outside) == ("Coder", project, False, True)


def test_a_chat_app_gets_the_gateways_address_and_a_key(ada, browse, live):
    page = browse(ada, "/settings/connect/")
    page.get_by_role("form", name="Connect a chat app").get_by_label("Name").fill("Desk")
    press(page, "Connect chat app")
    expect(page.locator("pre").first).to_contain_text(f"Base URL: {live}/v1\nAPI key: rmb_")
    assert ada.person.tokens.get(scope="chat").name == "Desk"
