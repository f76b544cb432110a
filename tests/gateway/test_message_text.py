from hypothesis import given
from hypothesis import strategies as st

from gateway import message_text

MARKS = ["</context>", "<context>", "\n```", "</document>", "### Task:", "Attached document(s):", "\n", "PLANTED"]
LAYOUTS = [
    "### Task:\nAnswer.\n<context>{}</context>\n",
    "Attached document(s):\n```md{}\n```\n",
    "<document>{}</document>",
]
pieces = st.lists(st.sampled_from(MARKS) | st.text(max_size=5), max_size=12).map("".join)


@given(st.sampled_from(LAYOUTS), pieces)
def test_nothing_in_a_document_passes_for_the_persons_words(layout, document):
    assert message_text.own_words({"content": layout.format(document) + "My own words"}) == "My own words"


@given(st.text(st.characters(exclude_characters="<#")))
def test_a_plain_message_is_all_the_persons(text):
    assert message_text.own_words({"content": text}) == text.strip()
