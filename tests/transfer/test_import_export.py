import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.states import KAYAK, OVEN, ROWING, SECRET, SENSITIVE, upload

ERASE = {"confirm": "DELETE", "scope": "all"}
PIECES = [
    *(
        "#",
        "## ",
        "1. ",
        "2) ",
        "- ",
        "* ",
        "+ ",
        "> ",
        "• ",
        "[ ] ",
        "[x] ",
        "---",
        "===",
        "```",
        "~~~",
        "\\",
        "|",
        "{",
        "[",
    ),
    *(
        "**bold**",
        "_it_",
        "`code`",
        "[a](b)",
        "<b>",
        "</li>",
        "<!--",
        "-->",
        "&amp;",
        "&#35;",
        '"',
        ",",
        ":",
        "[2024-03-10] - ",
    ),
    *("tea", "maps", "Projects", "Account", "é", "茶", "שלום", "🙂", " "),
]
NOTES = st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join), min_size=1, max_size=5)


def exported(caller, layout, query=""):
    return caller.send("GET", f"export/{layout}/{query}").content


def test_exports_of_notes_with_any_markup_come_back_unchanged(ada):
    ada.ok("PATCH", "settings/", {"include_sensitive": True})

    @settings(max_examples=15)
    @example(["# tea", "1. maps", "<b>tea</b>", "- [ ] maps", "\\# tea"])
    @example(['{"notes": []}'])
    @example(["[1, 2]"])
    @given(NOTES)
    def round_trip(texts):
        ada.ok("POST", "erase/", ERASE)
        for text in texts:
            ada.send("POST", "notes/", {"text": text})
        kept = ada.texts()
        for layout, content in [(layout, exported(ada, layout)) for layout in ("txt", "md", "json") if kept]:
            ada.ok("POST", "erase/", ERASE)
            response = upload(ada, f"memory.{layout}", content)
            assert ada.texts() == kept, (layout, content, response.content)

    round_trip()


@pytest.mark.parametrize("layout", ["md", "json"])
def test_markdown_and_json_keep_projects_apart_in_another_account(ada, stranger, layout):
    ada.add(OVEN)
    ada.add(KAYAK, project=ada.project("# Boats <b>", memory_scope="project"))
    ada.add(ROWING, project=ada.project("Account"))
    assert upload(stranger, f"memory.{layout}", exported(ada, layout)).json()["added"] == 3
    projects = {p["id"]: (p["name"], p["memory_scope"]) for p in stranger.ok("GET", "projects/")["results"]}
    places = {note["text"]: projects.get(note["project"]) for note in stranger.ok("GET", "notes/")["results"]}
    assert places == {OVEN: None, KAYAK: ("# Boats <b>", "project"), ROWING: ("Account", "account")}
    assert upload(ada, f"memory.{layout}", exported(ada, layout)).json().items() >= {"added": 0, "skipped": 3}.items()


def test_json_keeps_kinds_pins_and_dates(ada, stranger):
    note = ada.add(OVEN, kind="other", pinned=True)
    upload(stranger, "memory.json", exported(ada, "json"))
    [copy] = stranger.ok("GET", "notes/")["results"]
    for field in ("text", "kind", "pinned", "created_at", "updated_at"):
        assert copy[field] == note[field]
    assert copy["source"] == "import"


def test_a_text_export_holds_one_scope(ada):
    project = ada.project()
    ada.add(OVEN)
    ada.ok("POST", "import/", {"text": KAYAK, "project": project})
    assert exported(ada, "txt") == f"{OVEN}\n".encode()
    assert exported(ada, "txt", f"?project={project}") == f"{KAYAK}\n".encode()


def test_an_import_only_adds_and_skips_exact_repeats(ada):
    ada.add("I live in Ghent")
    answer = ada.ok("POST", "import/", {"text": "I live in Porto\n\nI live in Ghent\nI live in Porto"})
    assert (answer["added"], answer["skipped"]) == (1, 2)
    assert ada.texts() == ["I live in Porto", "I live in Ghent"]


def test_a_failing_import_names_every_failing_line_and_stores_nothing(ada):
    response = ada.send("POST", "import/", {"text": "\n".join([OVEN, SECRET, "", "word " * 60, SENSITIVE, SECRET])})
    failing = [(line["line"], line["code"]) for line in response.json()["lines"]]
    assert failing == [(2, "secret"), (4, "too_long"), (5, "sensitive"), (6, "secret")]
    assert (response.status_code, ada.texts()) == (400, [])


def test_the_paste_box_checks_its_200_lines_first_and_a_file_may_hold_more(ada):
    lines = [f"Shelf {number} holds maps" for number in range(201)]
    refusal = ada.send("POST", "import/", {"text": "\n".join([SECRET, *lines[1:]])}).json()
    assert "200" in refusal["detail"]
    assert refusal["code"] != "secret"
    assert upload(ada, "notes.txt", "\n".join(lines).encode()).json()["added"] == 201


CLEAN = ["I run a café in Zürich", "I’m fond of naïve art", ROWING]
SAVED_AS = {
    "Notepad, UTF-8 with a mark": ("txt", "\r\n".join(CLEAN).encode("utf-8-sig")),
    "Notepad, UTF-16": ("txt", "\r\n".join(CLEAN).encode("utf-16")),
    "Notepad, UTF-16 BE": ("txt", ("\ufeff" + "\r\n".join(CLEAN)).encode("utf-16-be")),
    "Notepad, ANSI": ("txt", "\r\n".join(CLEAN).encode("cp1252")),
    "Word, bullets": ("txt", "".join(f"•\t{line}\r\n" for line in CLEAN).encode("cp1252")),
    "Word, numbers": ("txt", "".join(f"{n}.\t{line}\r\n\r\n" for n, line in enumerate(CLEAN, 1)).encode()),
    "Markdown": ("md", "# About me\n\n- {}\n* {}\n\n## Sport\n\n1. {}\n".format(*CLEAN).encode()),
}


@pytest.mark.parametrize("editor", SAVED_AS)
def test_files_as_editors_save_them_give_the_notes_of_a_clean_file(ada, editor):
    extension, content = SAVED_AS[editor]
    assert upload(ada, f"notes.{extension}", content).status_code == 200
    assert ada.texts() == CLEAN[::-1]


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", b'{"format": "remembrancer", "notes": [{']
)
def test_a_file_that_holds_no_notes_is_refused(ada, content):
    assert upload(ada, "memory.json", content).status_code == 400
    assert ada.texts() == []
