"""Runs a BERT or (XLM-)RoBERTa encoder from its safetensors file, for models that come without an ONNX export."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
_TYPES = {"F32": "<f4", "F16": "<f2"}
_WORDS = "embeddings.word_embeddings.weight"


class BertEncoder:
    def __init__(self, weights: Path, config: dict[str, Any]) -> None:
        kind = config.get("model_type")
        variant = config.get("hidden_act", "gelu"), config.get("position_embedding_type", "absolute")
        if kind not in ARCHITECTURES or variant != ("gelu", "absolute"):
            raise ValueError(f"a model of the type {kind} needs an ONNX export in onnx/model.onnx")
        tensors = {name.removeprefix("bert.").removeprefix("roberta."): t for name, t in _mapped(weights).items()}
        self._words = tensors.pop(_WORDS)  # this is most of the file, and only the rows in use are read
        self._tensors = {name: np.require(tensor, np.float32, "A") for name, tensor in tensors.items()}
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config.get("layer_norm_eps", 1e-12)
        self._first_position = 0 if kind == "bert" else config.get("pad_token_id", 1) + 1

    def __call__(self, pieces: list[int]) -> NDArray[np.float32]:
        """Return a vector for each token."""
        states = self._words[pieces].astype(np.float32) + self._tensors["embeddings.token_type_embeddings.weight"][0]
        states += self._tensors["embeddings.position_embeddings.weight"][self._first_position :][: len(pieces)]
        states = self._normal(states, "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            states = self._added(states, self._attended(states, f"{layer}.attention.self"), f"{layer}.attention.output")
            states = self._added(states, _gelu(self._linear(states, f"{layer}.intermediate.dense")), f"{layer}.output")
        return states

    def _attended(self, states: NDArray, name: str) -> NDArray:
        queries, keys, values = (
            self._linear(states, f"{name}.{part}").reshape(len(states), self._heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        logits = queries @ keys.swapaxes(1, 2) / queries.shape[2] ** 0.5
        shares = np.exp(logits - logits.max(axis=2, keepdims=True))
        return (shares / shares.sum(axis=2, keepdims=True) @ values).swapaxes(0, 1).reshape(states.shape)

    def _added(self, states: NDArray, change: NDArray, name: str) -> NDArray:
        return self._normal(states + self._linear(change, f"{name}.dense"), name)

    def _linear(self, states: NDArray, name: str) -> NDArray:
        return (self._tensors[f"{name}.weight"] @ states.T).T + self._tensors[f"{name}.bias"]

    def _normal(self, states: NDArray, name: str) -> NDArray:
        states = states - states.mean(axis=1, keepdims=True)
        states /= np.sqrt(np.square(states).mean(axis=1, keepdims=True) + self._epsilon)
        return states * self._tensors[f"{name}.LayerNorm.weight"] + self._tensors[f"{name}.LayerNorm.bias"]


def _gelu(x: NDArray) -> NDArray:
    return 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))


def _mapped(path: Path) -> dict[str, NDArray]:
    """Map the file's tensors into memory, so that processes share them. The safetensors package would copy them."""
    whole = np.asarray(np.memmap(path, np.uint8, "r"))
    start = 8 + int.from_bytes(whole[:8].tobytes(), "little")
    return {
        name: whole[start:][slice(*entry["data_offsets"])].view(_TYPES[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in json.loads(whole[8:start].tobytes()).items()
        if entry.get("dtype") in _TYPES
    }
