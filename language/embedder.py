"""Turns text into a unit vector with a local ONNX model."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer

Vector = NDArray[np.float32]
Encoder = Callable[[list[int]], NDArray]  # from tokens to a vector for each

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
DIMENSIONS = 384
MAX_TOKENS = 128
MAX_CHARACTERS = 8_000  # half is read from each end of a longer text, which is ample for MAX_TOKENS


class ModelMissing(Exception):
    """The embedding model is not on this machine, or cannot be loaded."""


class OnnxEncoder:
    def __init__(self, weights: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # requests already run side by side
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._wanted = [each.name for each in self._session.get_inputs()]

    def __call__(self, pieces: list[int]) -> NDArray:
        ids = np.array([pieces], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {name: inputs[name] for name in self._wanted})[0][0]


def summed(states: NDArray) -> NDArray:
    return states.sum(axis=0)


class Embedder:
    def __init__(self, encoder: Encoder, tokenizer: str, pool: Callable[[NDArray], NDArray] = summed) -> None:
        source = Tokenizer.from_file(tokenizer)
        source.padding = source.truncation = None  # the model's file pads every text to 128 tokens
        self._tokenizer, self._encoder, self._pool = source.compile(), encoder, pool

    def pieces(self, text: str) -> list[int]:
        """Return the text's token ids, including the special tokens at both ends."""
        return list(self._tokenizer.encode(text).ids)

    def embed(self, text: str) -> Vector:
        if len(text) > MAX_CHARACTERS:
            text = f"{text[: MAX_CHARACTERS // 2]} {text[-MAX_CHARACTERS // 2 :]}"
        # Batching is no faster, and makes a quantized model's vectors depend on the other texts in the batch.
        pieces = self.pieces(text)
        if len(pieces) > MAX_TOKENS:
            pieces = pieces[: MAX_TOKENS // 2] + pieces[-MAX_TOKENS // 2 :]
        pooled = self._pool(self._encoder(pieces))
        vector: Vector = pooled / np.sqrt(pooled @ pooled)
        return vector


def folder() -> Path:
    return Path(constants.HF_HUB_CACHE) / f"models--{MODEL.replace('/', '--')}"


def _path(name: str) -> str | None:
    path = try_to_load_from_cache(MODEL, name, revision=REVISION)
    return path if isinstance(path, str) else None


def is_downloaded() -> bool:
    return bool(_path(WEIGHTS) and _path(TOKENIZER))


def download() -> None:
    """Fetch the model into the Hugging Face cache, with a progress bar. The network is used only for missing files."""
    for name in (TOKENIZER, WEIGHTS):
        if not _path(name):
            hf_hub_download(MODEL, name, revision=REVISION)


@cache
def builtin() -> Embedder:
    weights, tokenizer = _path(WEIGHTS), _path(TOKENIZER)
    if not (weights and tokenizer):
        raise ModelMissing(MODEL)
    return Embedder(OnnxEncoder(weights), tokenizer)


def embed(text: str) -> Vector:
    return builtin().embed(text)
