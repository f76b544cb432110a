"""Loads a sentence-transformers model that the owner has chosen, by its hub name or its folder."""

import json
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache
from numpy.typing import NDArray

from language import embedder
from language.bert import BertEncoder
from language.embedder import ModelMissing, Vector

WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx", "model.safetensors")  # the first found is used
CONFIG, POOLING = "config.json", "1_Pooling/config.json"

# Some models give any two texts a cosine of 0.8. Subtracting the mean of these texts puts every model on one scale.
# Stored vectors depend on this list.
UNRELATED = """
    I keep bees in my garden|What time does the last train leave?|The invoice is due on Friday|Prefers short answers
    My sister plays the cello|Fix the failing unit test|It rained all through April|Recommend a good novel
    The bridge was built in 1932|How do I boil an egg?|Works as a court interpreter|Our team lost the final
    Translate this into plain language|A battery stores chemical energy|Thanks, that helps|Drives an old blue van
    Ich wohne in einer kleinen Stadt|¿Dónde puedo comprar pintura?|Le musée ferme à midi|Мой кот спит весь день
    我想学习游泳|会議は来週です|O preço do café subiu|Always use metric units
    """

_lock = threading.Lock()
_loaded: dict[str, "CustomModel"] = {}


class CustomModel:
    def __init__(self, folder: Path) -> None:
        weights = next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)
        if weights is None or not (folder / embedder.TOKENIZER).is_file():
            raise ValueError(f"it needs {embedder.TOKENIZER}, and one of {', '.join(WEIGHTS)}")
        is_onnx = weights.suffix == ".onnx"
        encoder: embedder.Encoder = (
            embedder.OnnxEncoder(str(weights)) if is_onnx else BertEncoder(weights, _json(folder / CONFIG))
        )
        self._model = embedder.Embedder(encoder, str(folder / embedder.TOKENIZER), _pooling(_json(folder / POOLING)))
        texts = [text.strip() for line in UNRELATED.strip().splitlines() for text in line.split("|")]
        self._centre = np.mean([self._model.embed(text) for text in texts], axis=0)

    def embed(self, text: str) -> Vector:
        vector = self._model.embed(text) - self._centre
        return vector / np.linalg.norm(vector)


def embedding(model: str) -> Callable[[str], Vector]:
    """Return the model's embedding function. An empty name means the built-in model. This uses no network."""
    if not model:
        return embedder.embed
    if model not in _loaded:
        with _lock:
            if model not in _loaded:
                _loaded[model] = _load(model)
    return _loaded[model].embed


def folder(model: str) -> Path | None:
    """Return the model's folder, or None if the model is not completely on this machine."""
    if _is_a_folder(model):
        return Path(model) if Path(model).is_dir() else None
    paths = ((name, try_to_load_from_cache(model, name)) for name in WEIGHTS)
    return next((Path(path.removesuffix(name)) for name, path in paths if isinstance(path, str)), None)


def needs_download(model: str) -> bool:
    """A downloaded model is never updated, since its vectors would change."""
    return not (_is_a_folder(model) or folder(model))


def download(model: str) -> None:
    offered = list_repo_files(model)
    # The weights come last, so if they are present, the download is complete.
    weights = [name for name in WEIGHTS if name in offered][:1]
    for name in (embedder.TOKENIZER, CONFIG, POOLING, *weights):
        if name in offered:
            hf_hub_download(model, name)


def _is_a_folder(model: str) -> bool:
    return Path(model).is_absolute() or model.startswith(".") or Path(model).is_dir()


def _load(model: str) -> CustomModel:
    try:
        if found := folder(model):
            return CustomModel(found)
    except Exception as error:  # the tokenizer and the runtime each raise their own exception types
        raise ModelMissing(f"The embedding model {model} cannot be used: {error}.") from None
    raise ModelMissing(f"The embedding model {model} is not on this machine.")


def _pooling(config: dict[str, Any]) -> Callable[[NDArray], NDArray]:
    if config.get("pooling_mode_cls_token") or config.get("pooling_mode") == "cls":
        return lambda states: states[0]
    if config.get("pooling_mode_lasttoken") or config.get("pooling_mode") == "lasttoken":
        return lambda states: states[-1]
    return embedder.summed


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}
