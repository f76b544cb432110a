"""Fits the situations by which recall finds notes, and scores it. The examples are model-written and model-labelled.

train-*.tsv          situation, note, request (one of the last two may be empty)
words.tsv            situation, words of its notes, words of its requests, other situations that those requests need
foreign.tsv          a request that is not in English
test-people.tsv      person, note, a request that needs the note but does not name it (or none)
test-strangers.tsv   the same, for other people
test-direct.tsv      person, note, a request that names it
test-follow-ups.tsv  person, note, the previous message, a short message that follows it up or changes the subject
test-languages.tsv   language, note, request
test-translated.tsv  person, note in English, request in another language

`python -m training.recall MODEL` does the same for another embedding model.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from statistics import mean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from language import custom_models, situations
from language.embedder import Vector
from language.ranking import Query, Ranker, best
from language.words import terms
from training import fitting

SHARPNESS = 30.0  # turns the likeness to a situation into a logit
OTHER_SIDE = 0.25  # how much a situation's requests help to recognise its notes, and the reverse
BRIDGE_RANK = 96
BRIDGE_WEIGHT = 3.5
SHRINKAGE = 3.0
TERM_LOGIT = 4.0  # for a word that is often seen, and only with one situation
LISTED = 3  # how many examples a listed word counts for
RELATED, RELATED_DECAY = 0.2, 0.9  # the weight of the first related situation, and of each next one beside the last
TOP = 5
STORES = ("people", "strangers", "languages")  # the tests that list each person's notes


@cache
def embed(text: str, model: str = "") -> Vector:
    return custom_models.embedding(model)(text)


def _vectors(texts: Iterable[str], model: str = "") -> NDArray:
    return np.array([embed(text, model) for text in texts], np.float64)


def _unit(rows: NDArray) -> NDArray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _precision(centred: NDArray) -> NDArray:
    """The inverse of the covariance, shrunk: it plays down the directions in which all texts vary."""
    covariance = centred.T @ centred
    return np.linalg.inv(covariance / covariance.diagonal().mean() + SHRINKAGE * np.eye(len(covariance)))


class Side:
    """The notes, or the requests, of the examples."""

    def __init__(self, rows: list[list[str]], column: int, model: str) -> None:
        rows = [row for row in rows if row[column]]
        self.vectors = _vectors((row[column] for row in rows), model)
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


def _english(requests: Side) -> tuple[NDArray, NDArray]:
    """A probe and its offset, whose sum is below zero for a request in another language."""
    foreign = _vectors(text for (text,) in fitting.read("recall", "foreign"))
    labels = [True] * len(requests.vectors) + [False] * len(foreign)
    fitted = LogisticRegression(C=10, class_weight="balanced").fit(np.vstack([requests.vectors, foreign]), labels)
    return fitted.coef_, fitted.intercept_


def _term_logits(rows: list[list[str]], names: list[str]) -> tuple[list[str], NDArray]:
    """The terms, and for notes and for requests how much each speaks for each situation. Row 0 is for no term."""
    texts = [(name, side, text, 1) for name, *sides in rows for side, text in enumerate(sides)]
    for name, *sides, _ in fitting.read("recall", "words"):
        texts += [(name, side, text, LISTED) for side, listed in enumerate(sides) for text in listed.split(", ")]
    counts: defaultdict[str, NDArray] = defaultdict(lambda: np.zeros((2, len(names))))
    for name, side, text, weight in texts:
        for term in (distinct := set(terms(text))):
            counts[term][side, names.index(name)] += weight / len(distinct) ** 0.5
    table = np.stack([np.zeros((2, len(names))), *(counts[term] for term in sorted(counts))], axis=1)
    table = table + OTHER_SIDE * table[::-1]
    return sorted(counts), TERM_LOGIT * table / (table.sum(axis=2, keepdims=True) + 1)


def _related(names: list[str]) -> NDArray:
    related = np.eye(len(names))
    for name, *_, others in fitting.read("recall", "words"):
        for place, other in enumerate(others.split()):
            related[names.index(name), names.index(other)] = RELATED * RELATED_DECAY**place
    return related


def fit(model: str = "") -> None:
    rows = fitting.read("recall", "train")
    notes, requests = Side(rows, 1, model), Side(rows, 2, model)
    if set(notes.names) != set(requests.names):
        raise SystemExit("Every situation needs both notes and requests.")
    precision = _precision(np.vstack([notes.spread, requests.spread]))
    note_probes = SHARPNESS * _unit((notes.centres + OTHER_SIDE * requests.centres) @ precision)
    request_probes = SHARPNESS * _unit((requests.centres + OTHER_SIDE * notes.centres) @ precision)
    onto_bridge, bridge = _bridge(requests, notes)
    request_probes = np.vstack([request_probes, onto_bridge])
    # Another model is trusted with every language.
    english, english_offset = (np.zeros_like(requests.usual), np.ones(1)) if model else _english(requests)
    known, (note_terms, request_terms) = _term_logits(rows, notes.names.tolist())
    arrays = {
        "note_probes": note_probes,
        "note_offsets": -note_probes @ notes.usual,
        "request_probes": np.vstack([request_probes, english]),
        "request_offsets": np.append(-request_probes @ requests.usual, english_offset),
        "bridge": bridge,
        "usual_request": requests.usual,
        "related": _related(notes.names.tolist()),
        "note_terms": note_terms,
        "request_terms": request_terms,
        "signature": embed(situations.SIGNATURE, model),
    }
    halved: dict[str, Any] = {key: array.astype(np.float16) for key, array in arrays.items()}
    np.savez_compressed(situations.file_for(model), names=notes.names, terms=known, **halved)
    situations.load.cache_clear()


def hit_rate(test: str, model: str = "", *, fitted: bool = True, with_previous: bool = True) -> float:
    """The share of a test's requests that have their note among the first five."""
    stores: defaultdict[str, list[str]] = defaultdict(list)
    for owner, note, _ in (row for name in STORES for row in fitting.read("recall", f"test-{name}")):
        stores[owner].append(note)
    rankers = {owner: Ranker(fitted, model) for owner in stores}
    rows = {(owner, note): rankers[owner].add(note, embed(note, model)) for owner in stores for note in stores[owner]}
    hits = []
    for owner, note, *previous, request in fitting.read("recall", f"test-{test}"):
        if request:
            query = Query(request, embed, "".join(previous) if with_previous else "")
            among = np.arange(len(rankers[owner])) < len(stores[owner])
            hits.append(rows[owner, note] in best(rankers[owner].relevance(query, among), among, TOP))
    return mean(hits)


def main(model: str = "") -> None:
    if model and custom_models.needs_download(model):
        custom_models.download(model)
    fit(model)
    for test in ("people", "strangers", "direct", "languages", "translated", "follow-ups"):
        fitted, plain = hit_rate(test, model), hit_rate(test, model, fitted=False)
        print(f"recall, {test}: hit@{TOP} {fitted:.3f} ({plain:.3f} with no weights)")
    print(f"recall, follow-ups without the previous message: {hit_rate('follow-ups', model, with_previous=False):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
