"""Scores short texts against a query by meaning and by words together."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from language import custom_models, embedder, situations
from language.embedder import Vector
from language.follow_ups import is_follow_up
from language.situation_words import named_situations
from language.situations import Need, Situations
from language.words import terms

Mask = NDArray[np.bool_]

ENDS = 400  # this many characters are read from each end of a long message, where its request usually is
PREVIOUS_ENDS = 150  # less is read of the message before a follow-up, or it would outweigh the follow-up
WORD_WEIGHT = 0.3
WORD_WEIGHT_IN_OTHER_SCRIPTS = 1.5  # the embedder knows English, and finds all texts of another script alike
WORD_WEIGHT_BESIDE_SITUATIONS = 1.5  # situations spread the scores, and a name must still find its note
K1, B = 1.2, 0.75
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f]")


def _ends(text: str, length: int) -> str:
    return text if len(text) <= 2 * length else f"{text[:length]} {text[-length:]}"


class Query:
    """A text to rank by. It is embedded only if that turns out to be needed.

    A short follow-up is read together with the person's `previous` message.
    """

    def __init__(self, text: str, embed: Callable[[str], Vector] = embedder.embed, previous: str = "") -> None:
        if previous and is_follow_up(text):
            text = f"{_ends(previous, PREVIOUS_ENDS)} {text}"
        self.text = _ends(text, ENDS)
        self._embed = embed
        self._vectors: dict[str, Vector] = {}

    def prepare(self, model: str = "") -> Vector:
        """Return the vector in that model. Only the first call is slow, so make it before taking a lock."""
        if model not in self._vectors:
            self._vectors[model] = (custom_models.embedding(model) if model else self._embed)(self.text)
        return self._vectors[model]

    @property
    def vector(self) -> Vector:
        """This comes from the built-in model, on which the guards, the kinds and the situations were trained."""
        return self.prepare()

    @cached_property
    def terms(self) -> list[str]:
        return sorted(set(terms(self.text)))

    @cached_property
    def is_latin(self) -> bool:
        return self.text.isascii() or len(_OTHER_SCRIPT.findall(self.text)) * 4 < len(self.text)


class TermIndex:
    """Maps each term to the rows that hold it."""

    def __init__(self) -> None:
        self._rows_of: defaultdict[str, array] = defaultdict(lambda: array("q"))
        self.get = self._rows_of.get

    def add(self, row: int, distinct_terms: Iterable[str]) -> None:
        for term in distinct_terms:
            self._rows_of[term].append(row)

    def discard(self, row: int, distinct_terms: Iterable[str]) -> None:
        for term in distinct_terms:
            self._rows_of[term].remove(row)
            if not self._rows_of[term]:
                del self._rows_of[term]


class Ranker:
    """Keeps texts in numbered rows, and reuses a discarded text's row. The caller must hold a lock, even to read.

    `model` names the embedding model of its vectors.
    """

    def __init__(self, with_situations: bool = True, model: str = "") -> None:
        self._model, self._with_situations = model, with_situations
        self._vectors = np.zeros((0, 0), np.float32)  # as wide as the first vector added
        self._lengths = np.zeros(0, np.float32)
        self._words, self._cues = TermIndex(), TermIndex()
        self._free: list[int] = []
        self._bearings = np.zeros((0, 0), np.float32)  # situations × rows, so that a query reads only its own few
        self._without_bearings: dict[int, list[str]] = {}  # each row's terms

    def __len__(self) -> int:
        return len(self._lengths)

    def reserve(self, count: int) -> None:
        """Make sure that this many rows are free."""
        if count > len(self._free):
            size = len(self)
            more = count + size // 8 + 8
            self._vectors = np.concatenate([self._vectors, np.zeros((more, self._vectors.shape[1]), np.float32)])
            self._lengths = np.concatenate([self._lengths, np.zeros(more, np.float32)])
            self._free[:0] = reversed(range(size, size + more))

    def add(self, text: str, vector: NDArray, cues: str = "") -> int:
        """`cues` are words for the situations that the text bears on. Only `relevance` reads them."""
        if not self._free:
            self.reserve(1)
        if not self._vectors.size:
            self._vectors = np.zeros((len(self), len(vector)), np.float32)
        row = self._free.pop()
        found = terms(text)
        self._vectors[row], self._lengths[row] = vector, len(found)
        self._words.add(row, distinct := list(dict.fromkeys(found)))
        if cues:
            self._cues.add(row, set(terms(cues)).difference(found))
        if self._with_situations:
            self._without_bearings[row] = distinct
        return row

    def discard(self, row: int, text: str, cues: str = "") -> None:
        found = set(terms(text))
        self._vectors[row] = self._lengths[row] = self._bearings[:, row : row + 1] = 0
        self._words.discard(row, found)
        self._cues.discard(row, set(terms(cues)) - found)
        self._without_bearings.pop(row, None)
        self._free.append(row)

    def cosines(self, query: Query) -> Vector:
        return self._vectors @ query.prepare(self._model) if self._vectors.size else np.zeros(len(self), np.float32)

    def overlaps(self, query_terms: list[str], among: Mask) -> Vector:
        """Return BM25 as a share of the query's weight. A short text counts each term once."""
        scores = np.zeros(len(self), np.float32)
        self._add_overlaps(scores, 1.0, [self._words.get(term) for term in query_terms], among)
        return scores

    def holding_all(self, query_terms: list[str]) -> Mask:
        counts = np.zeros(len(self), np.int64)
        for term in query_terms:
            counts[np.array(self._words.get(term, ()), np.int64)] += 1
        return counts == max(len(query_terms), 1)

    def scores(self, query: Query, among: Mask) -> tuple[Vector, Vector]:
        """Return each row's similarity to the query, by meaning and words together, and its cosine alone."""
        cosines = self.cosines(query)
        scores = cosines.copy()
        self._add_overlaps(scores, self._word_weight(query), [self._words.get(term) for term in query.terms], among)
        return scores, cosines

    def relevance(self, query: Query, among: Mask) -> Vector:
        """Score each row by how much it would help to answer the query. Only the order of the scores matters."""
        fitted = situations.load(self._model) if self._with_situations and self._vectors.size else None
        need, weight = self._need(fitted, query) if fitted else (None, self._word_weight(query))
        if fitted and need:
            self._find_bearings(fitted)
            scores = self._vectors.dot(need.direction)
            scores += need.weights.dot(self._bearings.take(need.situations, axis=0))
        else:
            scores = self.cosines(query)
        self._add_overlaps(scores, weight, [self._holding_or_cued(term) for term in query.terms], among)
        return scores

    def _word_weight(self, query: Query) -> float:
        return WORD_WEIGHT if query.is_latin or self._model else WORD_WEIGHT_IN_OTHER_SCRIPTS

    def _need(self, fitted: Situations, query: Query) -> tuple[Need | None, float]:
        """Return what the query needs from a note, and the weight that shared words get beside that."""
        vector = query.prepare(self._model)
        if (query.is_latin or self._model) and (need := fitted.need(vector, query.terms)):
            return need, WORD_WEIGHT_BESIDE_SITUATIONS
        return fitted.named_need(vector, named_situations(query.text, query.terms)), self._word_weight(query)

    def _holding_or_cued(self, term: str) -> array | None:
        holding, cued = self._words.get(term), self._cues.get(term)
        return holding + cued if holding and cued else holding or cued

    def _add_overlaps(self, scores: Vector, weight: float, rows_by_term: list[array | None], among: Mask) -> None:
        """Add BM25 to the scores. This touches only the few rows that hold a term."""
        if not any(rows_by_term):
            return
        count, whole, matches = int(np.count_nonzero(among)), 0.0, []
        for listed in rows_by_term:
            holding = int(np.count_nonzero(among[rows := np.array(listed)])) if listed else 0
            rarity = math.log(1 + (count - holding + 0.5) / (holding + 0.5))
            whole += rarity
            if holding:
                matches.append((rows, rarity))
        if matches:
            slope = K1 * B * count / (float(self._lengths.dot(among.astype(np.float32))) or 1.0)
            for rows, rarity in matches:
                share = weight * (K1 + 1) * rarity / whole
                scores[rows] += (share / slope) / (self._lengths[rows] + (1 + K1 * (1 - B)) / slope)

    def _find_bearings(self, fitted: Situations) -> None:
        """Compute how each newly added row bears on each situation, in one matrix product."""
        if more := len(self) - self._bearings.shape[1]:
            self._bearings = np.pad(self._bearings, ((0, len(fitted) - len(self._bearings)), (0, more)))
        if self._without_bearings:
            rows = np.fromiter(self._without_bearings, np.intp)
            self._bearings[:, rows] = fitted.bearings(self._vectors[rows], list(self._without_bearings.values()))
            self._without_bearings = {}


def best(scores: Vector, among: Mask, limit: int | None = None) -> list[int]:
    """Return the rows with the highest scores, best first."""
    rows = np.flatnonzero(among)
    if limit is not None and limit < len(rows):
        rows = rows[np.argpartition(-scores[rows], limit)[:limit]]
    return rows[np.argsort(-scores[rows], kind="stable")].tolist()
