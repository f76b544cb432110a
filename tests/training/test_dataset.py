import hashlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from training import dataset

words = st.text(st.characters(exclude_characters="⟦⟧", exclude_categories=["Cs"]), min_size=1, max_size=20)


def wording(example):
    return tuple(" ".join(re.findall(r"\w+", text.casefold())) for text in (example.text, example.context))


@pytest.mark.parametrize("task", dataset.TASKS)
def test_each_task_has_every_language_and_no_test_example_is_trained_on(task):
    train, frozen = dataset.read(task, "train"), dataset.read(task, "frozen")
    assert {each.language for each in train} == {each.language for each in frozen} == set(dataset.LANGUAGES)
    in_both = len(set(map(wording, train)) & set(map(wording, frozen)))  # a count, so that a failure shows no example
    assert in_both == 0


def test_the_frozen_set_has_not_changed():
    lines = "".join(path.read_text("utf-8") for path in sorted(dataset.DATA.glob("*/frozen-*.tsv")))
    digest = hashlib.sha256(lines.encode()).hexdigest()
    assert digest == "11c03c06f8671ba476bf5f562c65b8883f6bded4888545084eaebe843564ff41"


@given(st.lists(st.tuples(words, words), min_size=1, max_size=4))
def test_spans_point_at_the_marked_words(parts):
    marked = "x" + "".join(f"{before}⟦{span}⟧" for before, span in parts)
    escaped = marked.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t")
    example = dataset.parse(dataset.TASKS["secrets"], f"en\tsecret\t{escaped}")
    assert [example.text[start:end] for start, end in example.spans] == [span for _, span in parts]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("en\tnone", "it needs three or four columns"),
        ("xx\tnone\tHello", "its language is not known"),
        ("en\tsecret\tHello", "its label needs a span"),
        ("en\tnone\t⟦Hello⟧", "its label takes no span"),
        ("en\tsecret\t⟦Hello", "a mark of a span is out of place"),
    ],
)
def test_a_fault_is_named_by_its_line_and_the_example_is_not_quoted(tmp_path, line, fault):
    (path := tmp_path / "secrets" / "train-01.tsv").parent.mkdir()
    path.write_text(f"en\tnone\tFine\n{line}\n", "utf-8")
    with pytest.raises(dataset.BadExample) as raised:
        list(dataset.read_file(path))
    assert str(raised.value) == f"{path}, line 2: {fault}"
