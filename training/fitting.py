"""What every classifier's training script shares: reading examples, fitting and saving."""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from language import classifier
from language.embedder import Vector

EXAMPLES = Path(__file__).parent / "examples"


def read(task: str, half: str) -> list[list[str]]:
    """The tab-separated rows of `examples/TASK/HALF*.tsv`, where the half is "train" or "test"."""
    rows: list[list[str]] = []
    for path in sorted((EXAMPLES / task).glob(f"{half}*.tsv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows += filter(None, csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return rows


def fit(
    features: Sequence[set[str]],
    dense: Sequence[Vector],
    labels: Sequence[str],
    *,
    strength: float = 10.0,
    feature_scale: float = 0.25,
    min_count: int = 2,
) -> classifier.Classifier:
    """Logistic regression. `feature_scale` weighs the named features against the dense inputs."""
    counts = Counter(feature for row in features for feature in row)
    names = sorted(feature for feature, count in counts.items() if count >= min_count)
    kept = set(names)
    named = MultiLabelBinarizer(classes=names, sparse_output=True).fit_transform([row & kept for row in features])
    inputs = sparse.hstack([named * feature_scale, sparse.csr_matrix(np.array(dense))]).tocsr()
    model = LogisticRegression(C=strength, max_iter=2000).fit(inputs, labels)
    weights, bias = model.coef_.T, model.intercept_
    if len(model.classes_) == 2:  # scikit-learn keeps one column for two labels
        weights, bias = np.hstack([np.zeros_like(weights), weights]), np.append(0, bias)
    return classifier.Classifier(
        labels=model.classes_.tolist(),
        rows={name: row for row, name in enumerate(names)},
        by_feature=(weights[: len(names)] * feature_scale).astype(np.float32),
        by_dimension=weights[len(names) :].astype(np.float32),
        bias=bias.astype(np.float32),
    )


def save(name: str, fitted: classifier.Classifier) -> None:
    np.savez_compressed(
        classifier.WEIGHTS / f"{name}.npz",
        labels=np.array(fitted.labels),
        features=np.frombuffer("\n".join(fitted.rows).encode(), dtype=np.uint8),
        by_feature=fitted.by_feature.astype(np.float16),
        by_dimension=fitted.by_dimension,
        bias=fitted.bias,
    )
    classifier.load.cache_clear()
