"""Fits the classifier that picks a note's kind, and scores it. The examples are model-written and model-labelled."""

from collections import Counter

from language import embedder, kinds
from training import fitting


def fit() -> None:
    labels, texts = zip(*fitting.read("kinds", "train"), strict=True)
    features = [kinds.features(text) for text in texts]
    vectors = [embedder.embed(text) for text in texts]
    fitting.save("kinds", fitting.fit(features, vectors, labels, strength=10, feature_scale=0.15, min_count=1))


def scores() -> dict[str, float]:
    """The share of the test half picked rightly, in all and for each kind."""
    right: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for kind, text in fitting.read("kinds", "test"):
        seen.update(["all", kind])
        if kinds.pick_kind(text, embedder.embed(text)) == kind:
            right.update(["all", kind])
    return {group: right[group] / count for group, count in seen.items()}


def main() -> None:
    fit()
    print("kinds, test:", ", ".join(f"{group} {score:.3f}" for group, score in scores().items()))


if __name__ == "__main__":
    main()
