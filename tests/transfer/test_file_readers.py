import io
import json
import zipfile
from contextlib import suppress
from datetime import UTC, datetime
from uuid import UUID

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.exceptions import Refusal
from tests.support.conversation_files import write_export
from tests.transfer.test_markdown_tree import NOTES, NOTHING, PROJECTS, Download, notes, texts
from transfer.formats import markdown_export, markdown_tree, markdown_tree_diff, plain_text
from transfer.formats.common import decoding, json_records, zips
from transfer.formats.common.conversations import ConversationMessage
from transfer.formats.common.entries import ImportEntry
from transfer.formats.data_export import read_conversations
from transfer.formats.detection import read_file, read_pasted

MARCH = datetime(2026, 3, 1, 12, tzinfo=UTC)
SENTENCES = [f"Sentence {number} tells of a long walk across the hills above the town." for number in range(5)]
LONG = " ".join(SENTENCES)
quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)


def raw(content):
    return (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for path, content in members.items():
            archive.writestr(zipfile.ZipInfo(path), raw(content), method)
    return packed.getvalue()


def read(content, name="upload"):
    entries = read_file(name, raw(content))
    assert len({entry.line for entry in entries}) == len(entries)
    return entries


def said(content, name="upload"):
    return [entry.text for entry in read(content, name)]


def chats(content):
    return list(read_conversations(io.BytesIO(raw(content))))


def node(parent, role, *parts, kind="text", **more):
    content = {"content_type": kind, "parts": parts}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}


MAPPING = {
    "root": {"parent": None},
    "system": node("root", "system", "Be kind"),
    "hidden": node("system", "user", "Profile", metadata={"is_visually_hidden_from_conversation": True}),
    "ask": node("hidden", "user", {"asset_pointer": "x"}, "I keep\x00 bees \udc00", create_time=MARCH.timestamp()),
    "retried": node("ask", "assistant", "First try"),
    "bio": node("ask", "assistant", "Keeps bees.", recipient="bio", create_time=MARCH.timestamp()),
    "tool": node("bio", "tool", "Model set context updated.", recipient="bio"),
    "thought": node("tool", "assistant", "Hmm", kind="thoughts"),
    "answer": node("thought", "assistant", "Lovely. \ue200cite\ue202turn0search1\ue201", create_time=1.78e9),
}
CHATGPT = {"id": "g1", "title": "Bees", "current_node": "answer", "mapping": MAPPING}
BLOCKS = [{"type": "thinking", "thinking": "Hmm"}, {"type": "tool_result", "text": "x"}, {"type": "text", "text": "Hi"}]
MESSAGES = [
    {"uuid": "1", "sender": "human", "text": "Hello", "attachments": [{"extracted_content": "A document"}]},
    {"uuid": "2", "parent_message_uuid": "1", "sender": "assistant", "text": "First try"},
    {"uuid": "3", "parent_message_uuid": "1", "sender": "assistant", "text": "Hmm Hi", "content": BLOCKS},
]
CLAUDE = {"uuid": "c1", "name": "Greeting", "created_at": "2026-03-01T12:00:00Z", "chat_messages": MESSAGES}
MEMORIES = {
    "conversations_memory": f"**Work context**\nAda is a **vet**.\n\n*Recent months*\n\n{LONG}\n\n- Likes tea",
    "project_memories": {"p1": "## Purpose\n\nThe launch is in May."},
    "memory_files": [{"path": "/profile.md", "content": "---\nname: profile\n---\n- [stated] Uses metric units"}],
}
AGENT = {
    "memory/MEMORY.md": "# Index\n- [Tests](tests.md) — how to test\n- [Gone](gone.md) — uses pnpm\n- Prefers tabs\n",
    "memory/tests.md": "---\nname: Tests\ndescription: x\ncreated: 2026-03-01\n---\nNever mock\nthe database.\n",
}


@pytest.mark.parametrize(
    "text",
    [
        "All I know:\n```\nIdentity\n[2026-03-01] - Keeps bees\n\n**Tastes**\n[unknown] - Likes tea\n```\nDone!",
        "## Facts\n- [2026-03-01] - Keeps bees\n- [unknown] - Likes tea",
        "1. [2026-03-01]. Keeps bees\n2. Likes tea",
    ],
)
def test_dated_lines(text):
    for entries in (read_pasted(text), read(text, "a.txt"), read(text, "a.md")):
        assert [(e.text, e.fields) for e in entries] == [("Keeps bees", {"created_at": MARCH}), ("Likes tea", {})]


@pytest.mark.parametrize(
    "data",
    [
        [{"id": "1", "user_id": "u", "content": "Keeps bees at home", "created_at": MARCH.timestamp()}],
        [{"content": "Keeps bees at home", "created_at": MARCH.timestamp() * 1000}],
        {"memories": [{"key": "hobby", "value": "Keeps bees at home", "updated_at": "2026-03-01T12:00:00.000Z"}]},
        {"results": [{"memory": "Keeps bees at home", "user_id": "ada", "created_at": "2026-03-01T04:00:00-08:00"}]},
        [{"memory": "Keeps bees at home", "created_at": "2026-03-01T12:00:00"}],
    ],
)
def test_open_webui_librechat_and_mem0(data):
    text = json.dumps(data)
    for content in (text, f"```json\n{text}\n```", text.encode("utf-16"), zipped({"a.json": text, "b.json": {}})):
        assert read(content) == [ImportEntry(1, "Keeps bees at home", fields={"created_at": MARCH})]


def test_a_bare_value_keeps_its_key():
    assert said([{"key": "favourite_colour", "value": "Blue"}]) == ["favourite colour: Blue"]


def test_several_users_are_doubtful():
    first, second = read([{"memory": "A", "user_id": "ada"}, {"memory": "B", "user_id": "bram"}])
    assert "ada" in first.doubtful
    assert "bram" in second.doubtful


def test_dates_are_never_in_the_future_and_nonsense_is_no_date():
    future, *others = read([{"content": "A", "created_at": t} for t in ("2999-01-01", 0, -1e300, "soon", True, [])])
    assert future.fields["created_at"] <= datetime.now(UTC)
    assert not any(entry.fields for entry in others)


def test_claudes_export_gives_notes_and_projects():
    members = {"memories.json": [MEMORIES], "projects.json": [{"uuid": "p1", "name": "Apollo"}], "users.json": [{}]}
    entries = read(zipped({**members, "conversations.json": [CLAUDE]}))
    expected = ["Ada is a vet.", *SENTENCES, "Likes tea", "Uses metric units", "The launch is in May."]
    assert [entry.text for entry in entries] == said(MEMORIES) == expected
    assert [entry.text for entry in entries if entry.split] == SENTENCES
    assert [entry.section.name for entry in entries if entry.section] == ["Apollo"]


def test_chatgpts_memory_writes_are_doubtful_and_come_once():
    [entry] = read(zipped({"conversations-000.json": [CHATGPT], "conversations-001.json": [CHATGPT], "a.md": "No"}))
    assert (entry.text, entry.fields) == ("Keeps bees.", {"created_at": MARCH})
    assert "deleted" in entry.doubtful


def test_a_coding_agents_folder_and_its_files_alone():
    assert said(zipped(AGENT)) == ["Gone: uses pnpm", "Prefers tabs", "Never mock the database."]
    assert said(AGENT["memory/MEMORY.md"]) == ["Tests: how to test", "Gone: uses pnpm", "Prefers tabs"]
    assert read(AGENT["memory/tests.md"])[0].fields == {"created_at": MARCH}


def test_our_tree_imports_with_kinds_and_projects():
    entries = read(zips.write_zip(Download().files))
    found = {(entry.text, entry.fields["kind"], entry.section and entry.section.name) for entry in entries}
    assert found == {(note.text, note.kind, PROJECTS.get(note.place)) for note in NOTES}


def test_a_topic_file_names_its_project_however_it_was_saved():
    text = Download().files["projects/apollo/context.md"].replace("\n", "\r").replace(" ", "\xa0")
    assert [entry.section.name for entry in read(text)] == ["Apollo"]


def test_only_foreign_layouts_are_split():
    assert said(LONG, "a.txt") == said(f"- {LONG}", "a.md") == [LONG]
    assert said(f"[unknown] - {LONG}") == said([{"key": "walks", "value": LONG}]) == SENTENCES


@pytest.mark.parametrize(
    "text", ["word " * 3000, "茶" * 6000, "17" * 3000, "我喜欢在山上散步。" * 900, "Dr. No, " * 900]
)
def test_splitting_loses_nothing(text):
    parts = said([{"content": text}])
    assert all(0 < len(part) <= 240 for part in parts)
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


def test_splitting_does_not_hide_a_secret_from_the_checks():
    assert not any("4242" in part for part in said([{"content": f"{'word ' * 46}4242 4242 4242 4242 {'word ' * 20}"}]))


@quick
@given(st.lists(notes, min_size=1, max_size=5))
def test_every_export_imports_back(notes):
    export = {"format": "remembrancer", "version": 1, "notes": [{"text": note} for note in notes]}
    assert said(plain_text.write(notes), "a.txt") == notes
    assert said(markdown_export.write_markdown({None: notes}), "a.md") == notes
    assert said(json.dumps(export, ensure_ascii=False), "a.json") == notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notepad.txt", "I run a café in Malmö  \r\n\r\nMy dog’s name is Rex\r\n"),
        ("word.txt", "•\tI run a café in Malmö\r\no\tMy dog’s\xa0name is Rex\r\n\f"),
        ("word.txt", "About me\r\n========\r\n1.\tI run a café in Malmö\r\na.\tMy dog’s name is Rex"),
        ("editor.md", "---\ntags:\n  - me\n---\n# Me\n\n* I run a café\n  in Malmö\n* [x] My dog’s name is Rex\n"),
    ],
)
def test_editors_files_give_the_same_notes(name, text, encoding):
    assert said(text.encode(encoding), name) == ["I run a café in Malmö", "My dog’s name is Rex"]


@pytest.mark.parametrize("streamed", [False, True])
def test_conversations_hold_only_what_was_visible(streamed, monkeypatch):
    if streamed:
        monkeypatch.setattr(json_records, "MAX_TEXT_BYTES", 0)
    bees, greeting = chats(zipped({"x/conversations-000.json": [CHATGPT], "x/conversations-001.json": [CLAUDE]}))
    assert (bees.source, bees.key, bees.title, bees.created_at) == ("ChatGPT", "g1", "Bees", MARCH)
    assert [(m.role, m.text) for m in bees.messages] == [("user", "I keep bees \ufffd"), ("assistant", "Lovely.")]
    assert greeting.messages == [
        ConversationMessage("user", "Hello", MARCH),
        ConversationMessage("assistant", "Hi", MARCH),
    ]
    assert chats(b"\xef\xbb\xbf" + raw([CHATGPT])) == [bees]


def test_a_conversation_may_lack_its_id_title_and_last_node_or_loop():
    [bare], [again] = chats([{"mapping": MAPPING}]), chats([{"mapping": MAPPING}, {"mapping": None}, 7])
    assert (bare.key, bare.title, bare.messages[-1].text) == (again.key, "Untitled", "Lovely.")
    [looped] = chats([{"current_node": "b", "mapping": {"a": node("b", "user", "A"), "b": node("a", "user", "B")}}])
    assert [message.text for message in looped.messages] == ["A", "B"]


@pytest.mark.parametrize("chunk", range(13, 27))
def test_escapes_survive_the_edges_of_chunks(chunk, monkeypatch):
    monkeypatch.setattr(json_records, "_CHUNK", chunk)
    assert said([{"content": "😀\\ud83d\ud83d\\\udc00😀" * 9}]) == ["😀\\ud83d\ufffd\\\ufffd😀" * 9]


def test_the_benchmarks_file_is_read_whole(tmp_path):
    count = write_export(path := tmp_path / "conversations.json", 0.5, seed=1)
    assert len({chat.key for chat in chats(path.read_bytes())}) == count


def test_a_tree_comes_back_zipped_again_by_a_desktop():
    download = Download()
    members = {f"memory\\{path}": "\ufeff" + text.replace("\n", "\r\n") for path, text in download.files.items()}
    upload = markdown_tree.read_tree_upload("a.zip", zipped({**members, "__MACOSX/memory/._facts.md": b"\x00\x05"}))
    assert upload == download.files
    one = markdown_tree.read_tree_upload("renamed", download.files["facts.md"].encode("utf-16"))
    assert download.compare(one) == NOTHING


def test_a_trees_file_in_an_unknown_folder_is_refused():
    with pytest.raises(Refusal, match="unknown_folder"):
        markdown_tree.read_tree_upload("a.zip", zipped({"projects/new/facts.md": "- Not for the account"}))


def test_a_page_of_chats_is_no_data_export():
    with pytest.raises(Refusal, match="unknown_layout"):
        chats("<html>Hello</html>")


GOOD = zipped({"conversations.json": [CHATGPT]})
FLAGS = GOOD.index(b"PK\x01\x02") + 8
REFUSED = {
    "unknown": (lambda: {"a": 1}, "unknown_layout", "ChatGPT"),
    "unknown zip": (lambda: zipped({"a.zip": GOOD}), "unknown_layout", "other zips"),
    "cut JSON": (lambda: raw([CHATGPT])[:-30], "malformed_json", "cut short"),
    "broken JSON": (lambda: '[{"mapping":\n{,}}]', "malformed_json", "line 2"),
    "huge number": (lambda: '[{"mapping": 1' + "0" * 5000 + "}]", "malformed_json", "not valid"),
    "deep": (lambda: '[{"mapping":' + "[" * 100_000, "too_deep", "64 levels"),
    "cut zip": (lambda: GOOD[:-30], "damaged_zip", "cut short"),
    "damaged zip": (lambda: GOOD[:80] + bytes(20) + GOOD[100:], "damaged_zip", "damaged"),
    "encrypted": (lambda: GOOD[:FLAGS] + b"\x01" + GOOD[FLAGS + 1 :], "encrypted_zip", "password"),
    "bzip2": (lambda: zipped({"conversations.json": []}, zipfile.ZIP_BZIP2), "damaged_zip", "compression"),
    "expands": (lambda: zipped({"conversations.json": bytes(33 * 2**20)}), "too_large", "expands"),
    "climbs": (lambda: zipped({"a\\..\\..\\b.md": "x"}), "unsafe_zip", "outside"),
    "absolute": (lambda: zipped({"/b.md": "x"}), "unsafe_zip", "outside"),
    "Word": (lambda: zipped({"[Content_Types].xml": "x"}), "not_text", "plain text"),
    "rich text": (lambda: b"{\\rtf1 Hello}", "not_text", "plain text"),
}


@pytest.mark.parametrize("reader", [read, chats])
@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_their_cause(case, reader):
    make, code, words = REFUSED[case]
    with pytest.raises(Refusal, match=code) as refused:
        reader(make())
    assert words in refused.value.detail


@pytest.mark.parametrize(
    ("module", "limit", "code"),
    [
        (decoding, "MAX_UPLOAD_BYTES", "too_large"),
        (decoding, "MAX_TEXT_BYTES", "too_large"),
        (decoding, "MAX_FILE_LINES", "too_many_lines"),
        (json_records, "MAX_RECORD_BYTES", "too_large"),
        (json_records, "MAX_RECORD_VALUES", "too_large"),
        (zips, "MAX_MEMBERS", "too_many_files"),
        (zips, "_MAX_DIRECTORY_BYTES", "too_many_files"),
        (zips, "MAX_EXPANDED_BYTES", "too_large"),
    ],
)
def test_each_limit_holds(module, limit, code, monkeypatch):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(Refusal, match=code):
        read(GOOD)


def read_every_way(content):
    for name in ("a.txt", "a.md", "a.json", "MEMORY.md"):
        with suppress(Refusal):
            assert all("\x00" not in text and text.encode() for text in said(content, name))
    with suppress(Refusal):
        for chat in chats(content):
            assert b"\x00" not in "".join([chat.key, chat.title, *(m.text for m in chat.messages)]).encode()
    with suppress(Refusal):
        markdown_tree_diff.compare(
            markdown_tree.read_tree(markdown_tree.read_tree_upload("a.md", raw(content))), lambda file: []
        )
    with suppress(Refusal):
        read_pasted(raw(content).decode(errors="surrogateescape"))


def altered(value, chance, new):
    if not (value and isinstance(value, dict | list | tuple)) or chance.random() < 0.15:
        return new
    copy = dict(value) if isinstance(value, dict) else list(value)
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = altered(copy[key], chance, new)
    return copy


OWN = {"format": "remembrancer", "version": 1, "projects": [{"id": str(UUID(int=1)), "name": "A"}]}
NOTE = {"text": "A", "kind": "fact", "project": str(UUID(int=1)), "created_at": "2026-03-01T12:00:00Z"}
LISTED = [{"memory": "A", "user_id": "a", "created_at": 1}, {"key": "a", "value": "b"}, {"content": "A"}]
SAMPLES = [[CHATGPT], [CLAUDE], [MEMORIES], {"results": LISTED}, {**OWN, "notes": [NOTE]}]
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts | st.just("\ud800\x00a"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)


@quick
@given(st.sampled_from(SAMPLES), st.randoms(use_true_random=False), values)
def test_any_value_in_any_layout_is_read_or_refused(sample, chance, value):
    read_every_way(json.dumps(altered(sample, chance, value)))


@quick
@given(st.sampled_from([GOOD, zipped(AGENT), *map(raw, SAMPLES)]), st.integers(0, 2000), st.binary(max_size=6))
def test_any_damage_is_read_or_refused(sample, at, noise):
    at %= len(sample)
    read_every_way(sample[:at] + noise + sample[at + len(noise) :] if noise else sample[:at])


@quick
@given(st.lists(texts | st.sampled_from(["---", "name: a", "description: [", "a: &x [*x]", "```"]), max_size=8))
def test_any_text_is_read_or_refused(written):
    read_every_way("\n".join(written))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp1252") for text in ("I run a café", "Malmö is home", "Não bebo café", "It’s £5", "Größe 42")),
        *((text, "cp1251") for text in ("Я живу в Казани", "I work at Яндекс in Moscow")),
        ("私は東京に住んでいます", "cp932"),
        ("我住在成都，喜欢喝茶", "gbk"),
    ],
)
def test_a_short_file_in_a_windows_code_page_is_read_rightly(text, encoding):
    assert said(text.encode(encoding)) == [text]
