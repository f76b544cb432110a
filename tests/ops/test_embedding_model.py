"""Another embedding model. The ones here are made on the spot, from the built-in model's files or from noise."""

import json
import math
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from core.exceptions import Unreadable
from language import custom_models, embedder, situations
from language.bert import BertEncoder
from memory import index_cache, records, reembedding, same_subject, validation
from memory.models import Memory, NoteVersion
from ops import embedding_model
from search import indexing
from search.models import SearchIndex
from tests.support.cast import LOCAL, Caller, PersonFactory

WIDTH = 32
NOTES = ["My kayak is called Juniper", "I live in Ghent", "I play the cello"]


def write_bert(folder, kind="bert"):
    """A model with random weights, whose vectors are alike where texts share their tokens."""
    chance = np.random.default_rng(1)
    shapes = {"word_embeddings": 30522, "position_embeddings": 130, "token_type_embeddings": 1}
    tensors = {f"embeddings.{name}.weight": chance.normal(size=(rows, WIDTH)) for name, rows in shapes.items()}
    tensors["embeddings.word_embeddings.weight"] *= 20
    linear = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    for name in (f"encoder.layer.0.{part}" for part in (*linear, "intermediate.dense", "output.dense")):
        tensors |= {
            f"{name}.weight": chance.normal(0, 0.1, (WIDTH, WIDTH)),
            f"{name}.bias": chance.normal(0, 0.1, WIDTH),
        }
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        tensors |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, tensor in tensors.items():
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": [len(data), len(data) + 4 * tensor.size]}
        data += tensor.astype("<f4").tobytes()
    encoded = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(encoded).to_bytes(8, "little") + encoded + data)
    config = {"model_type": kind, "num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").symlink_to(embedder._path(embedder.TOKENIZER))
    return tensors, config


@pytest.fixture(scope="module")
def narrow(tmp_path_factory):
    write_bert(folder := tmp_path_factory.mktemp("narrow"))
    return str(folder)


@pytest.fixture
def exported(tmp_path):
    (tmp_path / "model.onnx").symlink_to(embedder._path(embedder.WEIGHTS))
    (tmp_path / "tokenizer.json").symlink_to(embedder._path(embedder.TOKENIZER))
    return str(tmp_path)


def reembed():
    call_command("reembed", stdout=(said := StringIO()))
    return said.getvalue()


def recalled(caller, query):
    return caller.ok("POST", "recall/", {"query": query, "model": LOCAL})["results"][0]["text"]


def widths(caller):
    return {len(vector) for _, vector in records.read_changed(Memory.objects.get(pk=caller.person.pk), 0)[0]}


def test_people_keep_their_model_until_they_are_converted_and_new_people_take_the_new_one(
    ada, settings, narrow, capsys
):
    ada.add(NOTES[0])
    settings.EMBEDDING_MODEL = narrow
    bo = Caller(PersonFactory())
    for caller in (ada, bo):
        caller.add(NOTES[1])
    assert (widths(ada), widths(bo)) == ({embedder.DIMENSIONS}, {WIDTH})
    assert recalled(ada, "boat") == NOTES[0]
    embedding_model.warn_of_outdated()
    assert "1 account still uses the built-in model" in capsys.readouterr().err


def test_reembed_converts_notes_their_history_and_past_chats_and_goes_back(ada, settings, narrow, work):
    for text in NOTES:
        note = ada.add(text)
    ada.ok("PATCH", f"notes/{note['id']}/", {"text": "I play the viola"})
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    chat = ada.chat(messages=[{"role": "user", "content": text} for text in NOTES])
    work()
    standing = ada.turn("Hello", chat)["standing"]
    for model, width in ((narrow, WIDTH), ("", embedder.DIMENSIONS)):
        settings.EMBEDDING_MODEL = model
        assert "Person 1 of 1, past chats: done" in reembed()
        assert (widths(ada), SearchIndex.objects.get().embedding_model) == ({width}, model)
        assert recalled(ada, "Juniper") == NOTES[0]
        assert (
            ada.ok("POST", "history/search/", {"query": "Ghent", "model": LOCAL})["results"][0]["snippet"] == NOTES[1]
        )
        assert ada.turn("Hello", chat)["standing"] == standing


def test_a_stopped_run_mixes_nothing_and_the_next_carries_on(ada, stranger, settings, narrow, monkeypatch):
    for caller in (ada, stranger):
        for text in NOTES:
            caller.add(text)
    settings.EMBEDDING_MODEL = narrow
    seal, sealed = records.seal_vector, []

    def stopping(*given):
        if len(sealed) == len(NOTES) + 1:
            raise KeyboardInterrupt
        sealed.append(seal(*given))
        return sealed[-1]

    with monkeypatch.context() as patch:
        patch.setattr(records, "seal_vector", stopping)
        with pytest.raises(CommandError, match="run this again"):
            reembed()
    assert sorted([*widths(ada), *widths(stranger)]) == [WIDTH, embedder.DIMENSIONS]
    assert "Person 1 of 1, notes: done" in reembed()
    assert widths(ada) == widths(stranger) == {WIDTH}


def test_a_note_written_during_the_conversion_is_converted_too(ada, settings, narrow):
    ada.add(NOTES[0])
    settings.EMBEDDING_MODEL = narrow
    reembedding.convert(ada.actor, lambda *_: ada.add(NOTES[1]))
    assert (widths(ada), NoteVersion.objects.count()) == ({WIDTH}, 2)


def test_nothing_from_before_a_conversion_brings_old_vectors_back(ada, settings, narrow):
    ada.add(NOTES[0])
    undo = ada.ok("DELETE", f"notes/{ada.add(NOTES[1])['id']}/")["undo"]
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    ada.chat(messages=[{"role": "user", "content": NOTES[2]}])
    indexing.start(ada.actor)
    old_index, old_memory = SearchIndex.objects.get(), Memory.objects.get()
    settings.EMBEDDING_MODEL = narrow
    reembedding.convert(ada.actor, lambda *_: None)
    assert ada.refused("POST", "undo/", {"undo": undo}) == "undo_void"
    indexing._store(ada.actor, old_index, dict.fromkeys(indexing.waiting(ada.actor).values_list("pk", flat=True)))
    assert indexing.progress(ada.actor).waiting == 1
    index_cache.drop(ada.person.pk)
    with pytest.raises(Unreadable):
        index_cache.of(old_memory)


def test_the_checks_still_get_the_built_in_models_vectors(site, settings, narrow, monkeypatch):
    settings.EMBEDDING_MODEL = narrow
    bo, cosines, relate = Caller(PersonFactory()), [], same_subject.relate
    monkeypatch.setattr(same_subject, "relate", lambda *given: cosines.append(given[2]) or relate(*given))
    assert bo.refused("POST", "notes/", {"text": "I was diagnosed with lupus"}) == "sensitive"
    assert bo.add("I live in Ghent")["id"] == bo.add("I live in Porto now")["id"]
    assert cosines == [
        pytest.approx(validation.CheckedText("I live in Ghent").query.vector @ embedder.embed("I live in Porto now"))
    ]


def test_a_persons_lost_model_leaves_the_chat_working_and_is_mended_by_reembed(ada):
    ada.add(NOTES[0])
    memory = Memory.objects.get()
    memory.embedding_model, memory.erasures = "/no/such/folder", 1
    memory.save()
    NoteVersion.objects.update(sealed_vector=records.seal_vector(memory, np.ones(WIDTH)))
    assert ada.turn("Hello")["withheld"] == "unavailable"
    reembed()
    assert recalled(ada, "boat") == NOTES[0]


def test_an_onnx_export_puts_unrelated_texts_near_zero(exported):
    embed = custom_models.embedding(exported)
    assert embed("my dog") @ embed("a puppy") > 0.4 > 0.15 > abs(embed("my dog") @ embed("quarterly tax forms"))


def test_situations_are_used_only_with_the_model_that_they_were_fitted_with(exported, narrow, tmp_path, monkeypatch):
    assert situations.load(exported) is None
    with np.load(situations.FILE) as stored:
        signature = custom_models.embedding(exported)(situations.SIGNATURE)
        np.savez(tmp_path / "recall-any-name.npz", **{**stored, "signature": signature})
    monkeypatch.setattr(situations, "WEIGHTS", tmp_path)
    assert situations.load.__wrapped__(exported) is not None
    assert situations.load.__wrapped__(narrow) is None


def test_the_encoder_computes_what_bert_is_defined_to(tmp_path):
    tensors, config = write_bert(tmp_path)
    pieces = [101, 7592, 2088, 102]

    def linear(name, x):
        return tensors[f"encoder.layer.0.{name}.weight"] @ x + tensors[f"encoder.layer.0.{name}.bias"]

    def normal(x):
        return (x - x.mean()) / x.std()

    def table(name):
        return tensors[f"embeddings.{name}_embeddings.weight"]

    given = [normal(table("word")[p] + table("position")[at] + table("token_type")[0]) for at, p in enumerate(pieces)]
    heard = []
    for head in (slice(0, WIDTH // 2), slice(WIDTH // 2, WIDTH)):
        query = linear("attention.self.query", given[1])[head]
        odds = [math.exp(query @ linear("attention.self.key", x)[head] / math.sqrt(WIDTH / 2)) for x in given]
        heard += list(np.average([linear("attention.self.value", x)[head] for x in given], axis=0, weights=odds))
    state = normal(given[1] + linear("attention.output.dense", heard))
    inner = [x * (1 + math.erf(x / math.sqrt(2))) / 2 for x in linear("intermediate.dense", state)]
    expected = normal(state + linear("output.dense", inner))
    assert BertEncoder(tmp_path / "model.safetensors", config)(pieces)[1] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("prepare", "said"),
    [
        (lambda folder: folder.rmdir(), "is not on this machine"),
        (lambda folder: None, "it needs tokenizer.json"),
        (lambda folder: write_bert(folder, "mpnet"), "needs an ONNX export"),
        (lambda folder: write_bert(folder) and (folder / "model.safetensors").write_text("cut"), "cannot be used"),
    ],
)
def test_a_model_that_cannot_be_used_stops_the_command_and_changes_nothing(ada, settings, tmp_path, prepare, said):
    prepare(tmp_path)
    settings.EMBEDDING_MODEL = str(tmp_path)
    with pytest.raises(CommandError, match=said):
        reembed()
    assert Memory.objects.get().embedding_model == ""
