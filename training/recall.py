"""Fits the situations by which recall finds notes, and scores it. The examples are model-written and model-labelled.

train-*.tsv          situation, note, request (one of the last two may be empty)
foreign.tsv          a request that is not in English
test-people.tsv      person, note, a request that needs the note but does not name it (or none)
test-direct.tsv      person, note, a request that names it
test-follow-ups.tsv  person, note, the previous message, a short message that follows it up or changes the subject
test-languages.tsv   language, note, request
test-translated.tsv  person, note in English, request in another language
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from statistics import mean

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from memory.text import embedder, situations
from memory.text.ranking import Query, Ranker, best
from training import fitting

SHARPNESS = 30.0  # turns the likeness to a situation into a logit
OTHER_SIDE = 0.35  # how much a situation's requests help to recognise its notes, and the reverse
BRIDGE_RANK = 48
BRIDGE_WEIGHT = 3.0
SHRINKAGE = 3.0
TOP = 5
STORES = ("people", "strangers", "languages")  # the tests that list each person's notes

embed = cache(embedder.embed)


def _vectors(texts: Iterable[str]) -> NDArray:
    return np.array([embed(text) for text in texts], np.float64)


def _unit(rows: NDArray) -> NDArray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _precision(centred: NDArray) -> NDArray:
    """The inverse of the covariance, shrunk: it plays down the directions in which all texts vary."""
    covariance = centred.T @ centred
    return np.linalg.inv(covariance / covariance.diagonal().mean() + SHRINKAGE * np.eye(len(covariance)))


class Side:
    """The notes, or the requests, of the examples."""

    def __init__(self, rows: list[list[str]], column: int) -> None:
        rows = [row for row in rows if row[column]]
        self.vectors = _vectors(row[column] for row in rows)
        self.usual = self.vectors.mean(axis=0)
        self.centred = self.vectors - self.usual
        self.names, labels = np.unique([row[0] for row in rows], return_inverse=True)
        self.centres = np.array([self.centred[labels == label].mean(axis=0) for label in range(len(self.names))])
        self.spread = self.centred - self.centres[labels]
        # Each paired example is drawn towards its situation, since one pair alone says little.
        self.paired = (self.centred + self.centres[labels])[[all(row) for row in rows]]


def _bridge(requests: Side, notes: Side) -> tuple[NDArray, NDArray]:
    """The two factors of a map along the directions in which a request and its note vary together."""
    full = _precision(requests.centred) @ requests.paired.T @ notes.paired @ _precision(notes.centred)
    left, strengths, right = np.linalg.svd(full)
    strengths *= BRIDGE_WEIGHT / strengths[0]
    return (left * strengths).T[:BRIDGE_RANK], right[:BRIDGE_RANK]


def _english(requests: Side) -> LogisticRegression:
    foreign = _vectors(text for (text,) in fitting.read("recall", "foreign"))
    labels = [True] * len(requests.vectors) + [False] * len(foreign)
    return LogisticRegression(C=10, class_weight="balanced").fit(np.vstack([requests.vectors, foreign]), labels)


def fit() -> None:
    rows = fitting.read("recall", "train")
    notes, requests = Side(rows, 1), Side(rows, 2)
    if set(notes.names) != set(requests.names):
        raise SystemExit("Every situation needs both notes and requests.")
    precision = _precision(np.vstack([notes.spread, requests.spread]))
    note_probes = SHARPNESS * _unit((notes.centres + OTHER_SIDE * requests.centres) @ precision)
    request_probes = SHARPNESS * _unit((requests.centres + OTHER_SIDE * notes.centres) @ precision)
    onto_bridge, bridge = _bridge(requests, notes)
    request_probes = np.vstack([request_probes, onto_bridge])
    english = _english(requests)
    np.savez(
        situations.FILE,
        names=notes.names,
        note_probes=note_probes.astype(np.float16),
        note_offsets=(-note_probes @ notes.usual).astype(np.float16),
        request_probes=np.vstack([request_probes, english.coef_]).astype(np.float16),
        request_offsets=np.append(-request_probes @ requests.usual, english.intercept_).astype(np.float16),
        bridge=bridge.astype(np.float16),
        usual_request=requests.usual.astype(np.float16),
    )
    situations.load.cache_clear()


def hit_rate(test: str, *, fitted: bool = True, with_previous: bool = True) -> float:
    """The share of a test's requests that have their note among the first five."""
    stores: defaultdict[str, list[str]] = defaultdict(list)
    for owner, note, _ in (row for name in STORES for row in fitting.read("recall", f"test-{name}")):
        stores[owner].append(note)
    rankers = {owner: Ranker(with_situations=fitted) for owner in stores}
    rows = {(owner, note): rankers[owner].add(note, embed(note)) for owner in stores for note in stores[owner]}
    hits = []
    for owner, note, *previous, request in fitting.read("recall", f"test-{test}"):
        if request:
            query = Query(request, embed, "".join(previous) if with_previous else "")
            among = np.arange(len(rankers[owner])) < len(stores[owner])
            hits.append(rows[owner, note] in best(rankers[owner].relevance(query, among), among, TOP))
    return mean(hits)


def main() -> None:
    fit()
    for test in ("people", "strangers", "direct", "languages", "translated", "follow-ups"):
        print(f"recall, {test}: hit@{TOP} {hit_rate(test):.3f} ({hit_rate(test, fitted=False):.3f} with no weights)")
    print(f"recall, follow-ups without the previous message: {hit_rate('follow-ups', with_previous=False):.3f}")


if __name__ == "__main__":
    main()
