"""A small linear classifier over a text's embedding and named features. `training/` fits its weights."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from language.embedder import Vector
from language.words import stem, words

WEIGHTS = Path(__file__).parent / "weights"


def word_features(text: str) -> set[str]:
    """Stems and neighbouring pairs of stems, with marks for the start and the end."""
    stems = [stem(word) for word in words(text)]
    return {*stems, *(f"{a} {b}" for a, b in pairwise(["^", *stems, "$"]))}


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    rows: dict[str, int]
    by_feature: Vector  # features × labels
    by_dimension: Vector  # dense inputs × labels
    bias: Vector

    def probabilities(self, features: Iterable[str], dense: Vector) -> dict[str, float]:
        known = sorted(self.rows[feature] for feature in features if feature in self.rows)
        logits = self.by_feature[known].sum(axis=0) + dense @ self.by_dimension + self.bias
        odds = np.exp(logits - logits.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


@cache
def load(name: str) -> Classifier:
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        features = stored["features"].tobytes().decode().split("\n")
        return Classifier(
            labels=stored["labels"].tolist(),
            rows={feature: row for row, feature in enumerate(features)},
            by_feature=stored["by_feature"].astype(np.float32),
            by_dimension=stored["by_dimension"],
            bias=stored["bias"],
        )
