"""Fits the sensitive-topic guard and prints its scores on the test half: `python -m training.sensitive`.

An example is a label, a language and a note, all model-written and model-labelled. The label is a topic, "lookalike"
(near a topic, but revealing nothing) or "everyday".
"""

from collections import defaultdict
from collections.abc import Sequence

from language import sensitive
from language.classifier import Classifier
from language.embedder import Vector, embed
from training import fitting

FOLDS = 5


def fit(rows: Sequence[list[str]]) -> tuple[Classifier, Classifier]:
    """The classifier that guesses the topic, and the one that gives the verdict."""
    labels = [label for label, _, _ in rows]
    readings = [sensitive.read(text) for _, _, text in rows]
    vectors = [embed(text) for _, _, text in rows]
    features = [sensitive.topic_features(reading) for reading in readings]

    def fit_topics(chosen: Sequence[int]) -> Classifier:
        kept = [i for i in chosen if readings[i].english]
        inputs = [features[i] for i in kept], [vectors[i] for i in kept]
        return fitting.fit(*inputs, [labels[i] for i in kept], strength=20.0, feature_scale=0.2)

    # The verdict must learn how far to trust a guess about a note that the guesser has not seen.
    everything = range(len(rows))
    guessers = [fit_topics([i for i in everything if i % FOLDS != fold]) for fold in range(FOLDS)]
    evidence: list[Vector] = [
        sensitive.evidence(readings[i], guessers[i % FOLDS].probabilities(features[i], vectors[i])) for i in everything
    ]
    verdicts = fitting.fit(
        [sensitive.verdict_features(reading) for reading in readings],
        evidence,
        ["sensitive" if label in sensitive.TOPICS else "ordinary" for label in labels],
        strength=2.0,
        feature_scale=0.6,
    )
    return fit_topics(everything), verdicts


def scores(rows: Sequence[list[str]]) -> dict[str, float]:
    """The share of each kind of note that the saved guard refuses, and how often it names the right topic."""
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for label, _, text in rows:
        topic = sensitive.sensitive_topic(text, embed(text))
        if label not in sensitive.TOPICS:
            outcomes[f"{label} refused"].append(topic is not None)
            continue
        outcomes["caught"].append(topic is not None)
        if topic:
            outcomes["right topic"].append(topic == sensitive.TOPICS[label])
    return {name: sum(results) / len(results) for name, results in sorted(outcomes.items())}


def main() -> None:
    topics, verdicts = fit(fitting.read("sensitive", "train"))
    fitting.save("sensitive_topics", topics)
    fitting.save("sensitive", verdicts)
    test = fitting.read("sensitive", "test")
    parts = {
        "all": test,
        "English": [row for row in test if row[1] == "en"],
        "other languages": [row for row in test if row[1] != "en"],
    }
    for part, rows in parts.items():
        shares = ", ".join(f"{name} {share:.3f}" for name, share in scores(rows).items())
        print(f"Sensitive topics, {part} ({len(rows)} notes): {shares}")


if __name__ == "__main__":
    main()
