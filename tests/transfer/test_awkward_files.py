"""Files that a careless reader would take quadratic time over."""

import json
from uuid import UUID

import pytest

from transfer.formats import markdown_tree
from transfer.formats.common import json_records, markdown
from transfer.formats.detection import read_file


def texts(name, content):
    return [entry.text for entry in read_file(name, content.encode())]


@pytest.mark.parametrize("name", ["notes.txt", "notes.md"])
def test_a_line_of_combining_marks_is_read(name):
    assert list(map(len, texts(name, "a" + "\u0301\u0316" * 200_000))) == [400_000]


def test_thousands_of_quotations_without_a_blank_line_are_read():
    assert texts("notes.md", "> # Heading\nI keep bees\n" * 5000) == ["I keep bees"] * 5000


def test_a_quotation_still_runs_on_into_an_unquoted_line():
    assert texts("MEMORY.md", "> I keep bees\n> in the garden\nbehind the house\n\n> I like tea") == [
        "I keep bees in the garden behind the house",
        "I like tea",
    ]


def test_front_matter_full_of_brackets_is_read_line_by_line():
    nested = "[" * 1500 + "]" * 1500
    about, body = markdown.front_matter(f"---\nname: bees\ntags: {nested}\n---\nText")
    assert (about, body.strip()) == ({"name": "bees", "tags": nested}, "Text")


@pytest.mark.parametrize("unit", ["a", "\n", '"', "\\", '\\"a', "😀"], ids=ascii)
def test_a_string_of_thousands_of_chunks_is_read_whole(unit, monkeypatch):
    monkeypatch.setattr(json_records, "_CHUNK", 31)
    records = [{"text": unit * 300_000}, [[]] * 100, "end"]
    assert list(json_records.of_text(json.dumps(records))) == records


def test_a_thousand_projects_with_one_slug_get_numbered_folders():
    files = markdown_tree.write_tree([], {UUID(int=number): "Apollo" + "!" * (number % 9) for number in range(1000)})
    folders = {"apollo", *(f"apollo-{number}" for number in range(2, 1001))}
    assert files.keys() == {"MEMORY.md", *(f"projects/{folder}/MEMORY.md" for folder in folders)}
