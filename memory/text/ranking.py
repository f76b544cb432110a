"""Scores short texts against a query by meaning and by words together."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from memory.text import embedder
from memory.text.embedder import Vector
from memory.text.follow_ups import is_follow_up
from memory.text.words import terms

__all__ = ["Mask", "Query", "Ranker", "best", "is_follow_up"]

Mask = NDArray[np.bool_]

ENDS = 400  # characters read from each end of a long message, where its request is
WORD_WEIGHT = 0.3
WORD_WEIGHT_IN_OTHER_SCRIPTS = 1.5  # the embedder knows English, and finds all texts of another script alike
K1, B = 1.2, 0.75
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f]")


class Query:
    """A text to rank by. It is embedded only if that turns out to be needed."""

    def __init__(self, text: str, embed: Callable[[str], Vector] = embedder.embed, previous: str = "") -> None:
        if previous and is_follow_up(text):
            text = f"{previous} {text}"
        self._embed = embed
        self.text = text if len(text) <= 2 * ENDS else f"{text[:ENDS]} {text[-ENDS:]}"
        self._vector: Vector | None = None

    def prepare(self) -> Vector:
        """Embed it now, before a lock is taken. (On Python 3.11 a cached property would embed one text at a time.)"""
        if self._vector is None:
            self._vector = self._embed(self.text)
        return self._vector

    @property
    def vector(self) -> Vector:
        return self.prepare()

    @cached_property
    def terms(self) -> list[str]:
        return sorted(set(terms(self.text)))

    @cached_property
    def is_latin(self) -> bool:
        return self.text.isascii() or len(_OTHER_SCRIPT.findall(self.text)) * 4 < len(self.text)


class Ranker:
    """Texts in numbered rows. The row of a discarded text is used again."""

    def __init__(self, builtin: bool = True) -> None:
        self._builtin = builtin
        self._vectors = np.zeros((0, 0), np.float32)
        self._lengths = np.zeros(0, np.float32)
        self._rows_of: defaultdict[str, array] = defaultdict(lambda: array("q"))
        self._free: list[int] = []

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
        self.reserve(1)
        if not self._vectors.shape[1]:
            self._vectors = np.zeros((len(self), len(vector)), np.float32)
        row = self._free.pop()
        found = terms(text)
        self._vectors[row], self._lengths[row] = vector, len(found)
        for term in set(found):
            self._rows_of[term].append(row)
        return row

    def discard(self, row: int, text: str, cues: str = "") -> None:
        self._vectors[row] = self._lengths[row] = 0
        for term in set(terms(text)):
            self._rows_of[term].remove(row)
            if not self._rows_of[term]:
                del self._rows_of[term]
        self._free.append(row)

    def cosines(self, query: Query) -> Vector:
        return self._vectors @ query.vector if self._vectors.size else np.zeros(len(self), np.float32)

    def overlaps(self, query_terms: list[str], among: Mask) -> Vector:
        """BM25 as a share of the query's weight. A short text counts each term once."""
        scores = np.zeros(len(self), np.float32)
        count, weight = int(np.count_nonzero(among)), 0.0
        for term in query_terms:
            rows = np.array(self._rows_of.get(term, ()), np.int64)
            holding = int(np.count_nonzero(among[rows]))
            rarity = math.log(1 + (count - holding + 0.5) / (holding + 0.5))
            weight += rarity
            if holding:
                scores[rows] += rarity
        if scores.any():
            mean_length = float(self._lengths @ among) / count
            scores *= (K1 + 1) / weight / (1 + K1 * (1 - B) + (K1 * B / mean_length) * self._lengths)
        return scores

    def holding_all(self, query_terms: list[str]) -> Mask:
        counts = np.zeros(len(self), np.int64)
        for term in query_terms:
            counts[np.array(self._rows_of.get(term, ()), np.int64)] += 1
        return counts == max(len(query_terms), 1)

    def scores(self, query: Query, among: Mask) -> tuple[Vector, Vector]:
        """Each row's score, and the cosine that is part of it."""
        cosines = self.cosines(query)
        weight = WORD_WEIGHT if query.is_latin else WORD_WEIGHT_IN_OTHER_SCRIPTS
        return cosines + weight * self.overlaps(query.terms, among), cosines

    def relevance(self, query: Query, among: Mask) -> Vector:
        """The score by which notes are chosen for a model."""
        return self.scores(query, among)[0]


def best(scores: Vector, among: Mask, limit: int | None = None) -> list[int]:
    """The rows of the highest scores, best first."""
    rows = np.flatnonzero(among)
    if limit is not None and limit < len(rows):
        rows = rows[np.argpartition(-scores[rows], limit)[:limit]]
    return rows[np.argsort(-scores[rows], kind="stable")].tolist()
