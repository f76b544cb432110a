"""Sets the peers up, with no network and no telemetry, and times them."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from accounts import tokens
from benchmarks.peers import NOTES
from benchmarks.timing import report, side_by_side
from benchmarks.turns import turn_taker
from language.embedder import DIMENSIONS, embed
from memory import recall, writing
from memory.policy import LanguageModel, Switches
from tests.support.server import Client
from training import material

MODEL = LanguageModel("local-model", 8192, local=True)
SPACY_MODEL = Path(sys.prefix) / "spacy-model"


class SameEmbedder:
    """Remembrancer's embedder, as mem0 calls one."""

    def __init__(self, config: Any) -> None:
        self.config = config

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return embed(text).tolist()

    def embed_batch(self, texts: list[str], memory_action: str | None = None) -> list[list[float]]:
        return [self.embed(text) for text in texts]


def open_mem0(folder: str) -> Any:
    os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder}
    # spaCy's model is not on PyPI. Without micromamba, mem0 downloads it in its own way.
    if not SPACY_MODEL.exists() and shutil.which("micromamba"):
        install = ["micromamba", "create", "-qy", "--no-deps", "-c", "conda-forge", "spacy-model-en_core_web_sm"]
        subprocess.run([*install, "-p", str(SPACY_MODEL)], check=True, capture_output=True)
    sys.path.append(str(SPACY_MODEL))
    from fastembed import SparseTextEmbedding
    from mem0 import Memory
    from mem0.utils.factory import EmbedderFactory
    from mem0.utils.spacy_models import get_nlp_full
    from spacy.lang.en import STOP_WORDS

    if get_nlp_full() is None:
        print("mem0 runs without spaCy's en_core_web_sm here, and so does less than it usually would.")
    EmbedderFactory.provider_to_class["huggingface"] = f"{__name__}.SameEmbedder"
    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface"},
            "llm": {"provider": "openai", "config": {"api_key": "never used"}},
            "vector_store": {
                "config": {"path": f"{folder}/qdrant", "on_disk": True, "embedding_model_dims": DIMENSIONS}
            },
            "history_db_path": f"{folder}/history.db",
        }
    )
    encoder = SparseTextEmbedding("Qdrant/bm25", cache_dir=folder, specific_model_path=folder, stopwords=STOP_WORDS)
    memory.vector_store._bm25_encoder = encoder
    return memory


def open_chromadb(folder: str) -> Any:
    import chromadb

    client = chromadb.PersistentClient(f"{folder}/chroma", chromadb.Settings(anonymized_telemetry=False))
    return client.create_collection("notes", embedding_function=None, metadata={"hnsw:space": "cosine"})


def measure(port: str, token: str) -> None:
    actor = tokens.authenticate(token)
    assert actor is not None
    notes, messages = material.notes(NOTES), material.messages(300, seed=7)
    with tempfile.TemporaryDirectory() as folder:
        mem0, chroma = open_mem0(folder), open_chromadb(folder)
        for note in notes:
            mem0.add(note, user_id="one", infer=False)
        chroma.add([str(n) for n in range(NOTES)], [embed(note) for note in notes], [{"user": "one"}] * NOTES, notes)
        searches = {
            "Bare embedding": embed,
            "Recall in the process": lambda query: recall.recall(Switches.of(actor), query, MODEL, None, 5).results[4],
            "A whole turn over HTTP": turn_taker(Client(int(port), token)),
            "chromadb, one collection a person": lambda query: chroma.query([embed(query)], n_results=5)["ids"][0][4],
            "chromadb, filtered by person": lambda query: chroma.query(
                [embed(query)], n_results=5, where={"user": "one"}
            ),
            "mem0's search": lambda query: mem0.search(query, top_k=5, filters={"user_id": "one"})["results"][0],
        }
        report(f"Finding 5 of {NOTES:,} notes", side_by_side(messages, searches))
        adds = {
            "mem0's add, with no inference": lambda note: mem0.add(note, user_id="one", infer=False),
            "Remembrancer, with all checks": lambda note: writing.add(actor, note),
        }
        report("Adding a note in the process", side_by_side(material.notes(NOTES + 150)[NOTES:], adds))
        mem0.vector_store.client.close()
