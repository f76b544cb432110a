import pytest

from tests.support.states import upload


def test_the_account_export_imports_back(ada, stranger):
    ada.add("My oven shows Celsius", pinned=True)
    ada.add("The boat is moored at pier 4", project=ada.project("Harbour"))
    assert upload(stranger, "account.json", ada.signed_in().get("/settings/data/export/").content).json()["added"] == 2
    [project] = stranger.ok("GET", "projects/")["results"]
    notes = stranger.ok("GET", "notes/")["results"]
    assert [(note["project"], note["pinned"]) for note in notes] == [(project["id"], False), (None, True)]


@pytest.mark.parametrize(
    ("name", "content"),
    [("chat.html", b"<!DOCTYPE html>\n<html><body>Hi</body></html>"), ("notes.csv", b"text,kind\nI row,fact")],
)
def test_a_web_page_or_a_table_is_refused_with_the_layouts_that_are_read(ada, name, content):
    refusal = upload(ada, name, content).json()
    assert (refusal["code"], ada.texts()) == ("unknown_layout", [])
    assert "plain text, Markdown" in refusal["detail"]
