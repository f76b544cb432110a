import random
from uuid import UUID

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language.tidy import tidy
from transfer.formats import markdown_export, markdown_tree, markdown_tree_diff, plain_text
from transfer.formats.common.entries import ProjectRef
from transfer.formats.markdown_tree import TreeNote
from transfer.formats.markdown_tree_diff import AddedLine, ChangedLine, RemovedLine, TreeDiff

APOLLO, GARDEN = UUID(int=101), UUID(int=102)
PROJECTS = {APOLLO: "Apollo", GARDEN: "My garden"}
LEEDS = TreeNote(UUID(int=1), "I live in Leeds", "fact", True, None)
VET = TreeNote(UUID(int=2), "I work as a vet", "fact", False, None)
TEA = TreeNote(UUID(int=3), "我喜欢茶", "preference", False, None)
BRIEF = TreeNote(UUID(int=4), "Answer briefly", "instruction", False, None)
LAUNCH = TreeNote(UUID(int=5), "The launch is in May", "context", False, APOLLO)
NOTES = [LEEDS, VET, TEA, BRIEF, LAUNCH]
NOTHING = TreeDiff([], [], [])

MARKUP = [
    *"# ## - * + 1. 2) > ``` ~~~ --- === _ __ ** \\ ` | [ ] ( ) { } &amp; &#35; & <b> <!-- --> <script> a 7".split(),
    *(" ", " ", "[x] ", "[a](b.md)", "[a]: b", "[2026-03-01] - ", "<!-- remembrancer fact account stamp x -->", "• "),
]
texts = st.lists(st.sampled_from(MARKUP) | st.text(max_size=5), min_size=1, max_size=8).map("".join)
notes = texts.map(tidy).filter(bool)
leaves = st.lists(
    st.builds(
        TreeNote,
        st.uuids(),
        notes,
        st.sampled_from(list(markdown_tree.TOPICS)),
        st.booleans(),
        st.sampled_from([None, *PROJECTS]),
    ),
    max_size=8,
)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


class Download:
    def __init__(self, notes=NOTES, projects=PROJECTS):
        self.held = {"": []}
        self.files = markdown_tree.write_tree(notes, projects, self.stamp)

    def stamp(self, notes):
        stamp = f"any text --> {len(self.held)}%\n"
        self.held[stamp] = notes
        return stamp

    def edit(self, path, old, new):
        assert old in self.files[path]
        self.files[path] = self.files[path].replace(old, new)
        return self

    def compare(self, files=None):
        return markdown_tree_diff.compare(
            markdown_tree.read_tree(files or self.files), lambda file: self.held[file.stamp]
        )


def test_the_index_points_to_topics_and_projects_and_shows_what_to_read_first():
    files = Download().files
    assert sorted(files) == [
        *("MEMORY.md", "facts.md", "instructions.md", "preferences.md"),
        *("projects/apollo/MEMORY.md", "projects/apollo/context.md", "projects/my-garden/MEMORY.md"),
    ]
    for expected in ["- [Facts](facts.md): 2 notes", "[Apollo](projects/apollo/MEMORY.md): 1 note", LEEDS.text]:
        assert expected in files["MEMORY.md"]
    assert "Read instructions.md first" in files["MEMORY.md"]
    assert files["facts.md"].startswith("# Facts\n\n- I live in Leeds\n- I work as a vet\n\n<!--")


def test_agents_get_no_comments():
    assert not any("<!--" in text for text in markdown_tree.write_tree(NOTES, PROJECTS, None).values())


def test_ordinary_text_is_written_without_backslashes():
    text = "I use C# and snake_case at R&D since 2019. 5 > 3"
    assert f"- {text}\n" in Download([TreeNote(UUID(int=1), text, "fact", False, None)]).files["facts.md"]


@quick
@given(leaves, notes, notes)
def test_an_untouched_tree_is_no_change_and_imports_as_it_was(leaves, first, second):
    projects = {APOLLO: first, GARDEN: second}
    download = Download(leaves, projects)
    assert download.compare() == NOTHING
    read = {
        (e.text, e.fields["kind"], e.section and e.section.name) for e in markdown_tree.read_entries(download.files)
    }
    assert read == {(leaf.text, leaf.kind, projects.get(leaf.place)) for leaf in leaves}


def test_project_names_neither_escape_nor_collide():
    names = ["../../etc", "/", "..", "a", "A", "a 2", "a", "CON", "x" * 100, "x" * 99, "Сад", "C:\\x", "](y.md) <b>"]
    files = markdown_tree.write_tree([], {UUID(int=number): name for number, name in enumerate(names, 1)}, None)
    folders = [path.split("/") for path in files if path != "MEMORY.md"]
    assert len({slug.casefold() for _, slug, _ in folders}) == len(names)
    assert all(slug.replace("-", "").isalnum() and slug != "con" for _, slug, _ in folders)
    assert r"[\](y.md) \<b>]" in files["MEMORY.md"]


def test_additions_rewordings_and_removals_are_told_apart():
    download = Download().edit("facts.md", "- I live in Leeds\n- I work as a vet", "- Two cats\n- I live in York")
    assert download.edit("preferences.md", "茶", "咖啡").compare() == TreeDiff(
        [AddedLine("facts.md", 3, "Two cats", "fact", None)],
        [
            ChangedLine("preferences.md", 3, TEA.id, TEA.text, "我喜欢咖啡", "preference", None),
            ChangedLine("facts.md", 4, LEEDS.id, LEEDS.text, "I live in York", "fact", None),
        ],
        [RemovedLine("facts.md", VET.id, VET.text)],
    )


@pytest.mark.parametrize(
    "bullets",
    [
        "- I work as a vet\n- I live in Leeds",
        "* I live in Leeds\n\n* I work as a vet  ",
        "1. I live in\n   Leeds\n2. I work as a vet",
        "## Home\n- I live in Leeds\n  - I work as a vet\n<!-- mine -->",
        "I live in Leeds\r\n•\tI work as a vet\r",
    ],
)
def test_order_and_formatting_are_no_change(bullets):
    assert Download().edit("facts.md", "- I live in Leeds\n- I work as a vet", bullets).compare() == NOTHING


@pytest.mark.parametrize("text", [VET.text, "I work as a vet now"])
def test_a_moved_line_changes_kind_and_place(text):
    path = "projects/apollo/context.md"
    download = Download().edit("facts.md", "- I work as a vet\n", "").edit(path, "May\n", f"May\n- {text}\n")
    assert download.compare() == TreeDiff([], [ChangedLine(path, 4, VET.id, VET.text, text, "context", APOLLO)], [])


def test_a_line_moved_to_a_file_of_no_kind_keeps_its_kind():
    download = Download().edit("facts.md", "- I work as a vet\n", "")
    download.files["work.md"] = "- I work as a vet"
    assert download.compare() == NOTHING


def test_one_file_under_any_name_keeps_its_place_and_removes_nothing_else():
    text = (download := Download()).files["projects/apollo/context.md"]
    changes = download.compare({"MEMORY.md": text + "- Below the comment\n"})
    assert changes == TreeDiff([AddedLine("MEMORY.md", 6, "Below the comment", "context", APOLLO)], [], [])


def test_an_emptied_file_removes_its_notes():
    changes = Download().edit("instructions.md", "- Answer briefly", "").compare()
    assert changes == TreeDiff([], [], [RemovedLine("instructions.md", BRIEF.id, BRIEF.text)])


def test_new_files_and_bullets_in_an_index_are_additions():
    download = Download().edit("MEMORY.md", "## Projects", "- I keep bees\n- [Trips](trips.md)\n\nNot a bullet")
    download.files |= {"projects/my-garden/facts.md": "- Clay soil", "trips.md": "Window seat", "new/a.md": "- Lost"}
    assert {(new.text, new.kind, new.place) for new in download.compare().additions} == {
        ("I keep bees", None, None),
        ("Clay soil", "fact", GARDEN),
        ("Window seat", None, None),
    }
    assert markdown_tree.strays(download.files) == ["new/a.md"]


def test_a_copy_of_a_file_changes_no_note_twice():
    download = Download()
    download.files["facts copy.md"] = download.files["facts.md"].replace("- I work as a vet\n", "")
    assert download.compare() == NOTHING


def test_an_editors_backup_copy_does_not_pass_for_an_edit():
    download = Download()
    download.files["facts copy.md"] = download.files["facts.md"]
    assert download.edit("facts.md", "Leeds", "York").compare().removals == []


def test_every_line_of_a_long_file_can_be_reworded():
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(300)]
    many = [
        TreeNote(UUID(int=n), f"I like {' '.join(chance.sample(words, 4))}", "fact", False, None) for n in range(500)
    ]
    changes = Download(many).edit("facts.md", "I like", "We love").compare().changes
    assert [change.id for change in changes] == [leaf.id for leaf in many]


def test_lines_below_a_very_deep_list_are_still_read():
    deep = "".join(f"{'  ' * depth}- Level {depth}\n" for depth in range(30))
    changes = Download().edit("facts.md", "- I live", f"{deep}- I live").compare()
    assert (len(changes.additions), changes.removals) == (30, [])


@quick
@given(st.lists(texts, max_size=6), st.integers(0, 200), st.sampled_from(["facts.md", "MEMORY.md"]))
def test_any_edit_can_be_compared(added, at, path):
    download = Download()
    download.files[path] = download.files[path][:at] + "\n".join(added) + download.files[path][at:]
    changes = markdown_tree_diff.compare(
        markdown_tree.read_tree(download.files), lambda file: download.held.get(file.stamp, [])
    )
    touched = [item.id for item in changes.changes + changes.removals]
    assert len(touched) == len(set(touched))


@quick
@given(st.lists(notes, max_size=8))
def test_plain_text_reads_back(notes):
    assert [note for _, note in plain_text.read(plain_text.write(notes))] == notes


@quick
@given(st.lists(notes, max_size=5), st.lists(notes, max_size=5), notes)
def test_markdown_reads_back(account, project, name):
    written = markdown_export.write_markdown({None: account, ProjectRef(name, str(APOLLO), "project"): project})
    read = [(e.text, e.section and vars(e.section)) for e in markdown_export.read_markdown(written)]
    section = {"name": name, "id": str(APOLLO), "memory_scope": "project"}
    assert read == [(note, None) for note in account] + [(note, section) for note in project]
