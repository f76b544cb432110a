"""The Markdown tree, out and back."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.models import Kind
from tests.support.cast import Caller
from transfer.formats.common.zips import write_zip


def download(caller):
    archive = zipfile.ZipFile(io.BytesIO(caller.send("GET", "files/zip/").content))
    return {path: archive.read(path).decode() for path in archive.namelist()}


def upload(caller, files, step="apply", **fields):
    body = {"file": SimpleUploadedFile("memory.zip", write_zip(files)), **fields}
    return caller.client.post(f"/api/v1/files/{step}/", body).json()


def preview(caller, files):
    return [(step["action"], step["text"]) for step in upload(caller, files, "preview")["steps"]]


def edited(files, path, old, new):
    assert old in files[path]
    return files | {path: files[path].replace(old, new)}


def added(files, path, text):
    return edited(files, path, "\n\n<!--", f"\n- {text}\n\n<!--")


@pytest.fixture
def ids(ada):
    texts = ["I live in Ghent", "My dog is called Rex", "I work as a vet"]
    return [ada.add(text, kind="fact")["id"] for text in texts]


@pytest.fixture
def files(ada, ids):
    ada.add("The launch is in May", kind="context", project=ada.project("Apollo"))
    return download(ada)


def test_an_untouched_tree_previews_as_no_change(ada):
    ada.ok("PATCH", "settings/", {"include_sensitive": True})
    places = [None, ada.project("A/B *c*"), ada.project("成都")]
    awkward = st.text("ab 1.-*#[]()<>!\\`&_|成é", min_size=1, max_size=30) | st.text(min_size=1, max_size=20)

    @settings(max_examples=25)
    @given(
        st.lists(st.tuples(awkward, st.sampled_from(Kind.values), st.sampled_from(places), st.booleans()), max_size=5)
    )
    def check(notes):
        for text, kind, project, pinned in notes:
            ada.send("POST", "notes/", {"text": text, "kind": kind, "project": project, "pinned": pinned})
        assert preview(ada, download(ada)) == []

    check()
    assert len(ada.texts()) > 10


def test_edits_are_previewed_and_then_applied(ada, ids, files):
    files = edited(files, "facts.md", "called Rex\n- I work as a vet", "called Rexie\n- I play the oboe")
    files = added(edited(files, "facts.md", "- I live in Ghent\n", ""), "projects/apollo/context.md", "I live in Ghent")
    before, plan = ada.texts(), upload(ada, files, "preview")
    assert preview(ada, files) == [
        ("change", "My dog is called Rexie"),
        ("add", "I play the oboe"),
        ("remove", "I work as a vet"),
        ("change", "I live in Ghent"),
    ]
    assert ada.texts() == before

    assert upload(ada, files, previewed=plan["previewed"]) == {"added": 1, "changed": 2, "removed": 1}
    moved, reworded = (ada.ok("GET", f"notes/{id}/") for id in ids[:2])
    assert (moved["kind"], bool(moved["project"])) == ("context", True)
    assert (reworded["text"], reworded["edited"]) == ("My dog is called Rexie", True)
    assert len(ada.ok("GET", f"notes/{ids[1]}/history/")["results"]) == 2
    assert ada.refused("GET", f"notes/{ids[2]}/") == "not_found"
    assert upload(ada, files) == {"added": 0, "changed": 0, "removed": 0}


def test_what_happened_since_the_download_stands(ada, ids, files):
    ada.add("I play the oboe", kind="fact")
    ada.ok("DELETE", f"notes/{ids[1]}/")
    ada.ok("PATCH", f"notes/{ids[0]}/", {"text": "I live in Porto"})
    since = ada.texts()
    assert upload(ada, files) == {"added": 0, "changed": 0, "removed": 0}
    assert upload(ada, edited(files, "facts.md", "- I live in Ghent\n", ""))["removed"] == 0
    assert ada.texts() == since
    upload(ada, edited(files, "facts.md", "Ghent", "Turin"))
    assert ada.texts() == ["I live in Turin", *since]


def test_a_new_line_on_the_same_subject_becomes_that_notes_wording(ada, ids, files):
    files = added(files, "facts.md", "I live in Porto")
    [step] = upload(ada, files, "preview")["steps"]
    assert (step["action"], step["replaces"]) == ("change", ["I live in Ghent"])
    upload(ada, files)
    assert ada.ok("GET", f"notes/{ids[0]}/")["text"] == "I live in Porto"


def test_lines_that_end_up_the_same_make_one_note(ada, files):
    files = added(added(files, "facts.md", "I play the oboe"), "facts.md", "I play the oboe")
    assert upload(ada, added(files, "facts.md", "I work as a vet")) == {"added": 1, "changed": 0, "removed": 0}


def test_one_refused_line_stops_everything_and_each_is_named(ada, files):
    before = ada.texts()
    lines = "\n- ".join(["I play the oboe", "My router password is plum-Tiger-88", "I have diabetes", "word " * 60])
    refusal = upload(ada, added(edited(files, "facts.md", "- I live in Ghent\n", ""), "facts.md", lines))
    assert [(line["path"], line["line"], line["code"]) for line in refusal["lines"]] == [
        ("facts.md", 6, "secret"),
        ("facts.md", 7, "sensitive"),
        ("facts.md", 8, "too_long"),
    ]
    assert ada.texts() == before


def test_a_preview_that_no_longer_holds_is_not_applied(ada, ids, files):
    files = edited(files, "facts.md", "Rex", "Rexie")
    plan = upload(ada, files, "preview")
    ada.ok("DELETE", f"notes/{ids[1]}/")
    assert upload(ada, files, previewed=plan["previewed"])["code"] == "outdated"


def test_the_limit_and_the_owners_switch_stop_additions_but_not_edits(ada, owner, files):
    more = added(files, "facts.md", "I play the oboe")
    owner.ok("PATCH", "org/", {"note_limit": 4})
    assert upload(ada, more)["code"] == "limit_reached"
    owner.ok("PATCH", "org/", {"note_limit": 5, "memory_enabled": False})
    assert upload(ada, more)["code"] == "memory_off"
    assert upload(ada, edited(files, "facts.md", "Rex", "Rexie"))["changed"] == 1


def test_someone_elses_files_reach_none_of_the_persons_notes(ada, stranger, files):
    before, emptied = ada.texts(), edited(files, "facts.md", "- I live in Ghent\n", "")
    assert upload(stranger, emptied)["code"] == "not_found"
    tied = Caller(ada.person, project_id=ada.project("Apart"))
    assert "Ghent" not in str([download(tied), upload(tied, emptied, "preview"), upload(tied, emptied)])
    assert ada.texts() == before


def test_one_file_can_be_sent_as_text(ada, files):
    text = files["projects/apollo/context.md"].replace("May", "June").replace("\n", "\r\n")
    assert ada.ok("POST", "files/apply/", {"text": text})["changed"] == 1
    assert ada.texts()[0] == "The launch is in June"
