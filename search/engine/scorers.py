"""Scores passages by their meaning, their words and their date."""

import math

import numpy as np
from numpy.typing import NDArray

from language.embedder import Vector
from search.engine import terms
from search.engine.query_parser import Period
from search.engine.tables import IndexTables
from search.engine.vectors import QuantizedVectors

SAMPLE = 200  # this many passages estimate the mean and spread of a query's cosines
USUAL_SPREAD, USUAL_SPREAD_VOTES = 0.1, 4  # this prior steadies the estimate from a small sample

ROOT_SHARE = 0.4  # a passage that has only a word's root gets this share of the word's weight
MISSING_WORD = 0.5
MAX_TERMS = 20
MAX_POSTINGS = 50_000  # the commonest terms of a query are dropped beyond this

OTHER_READING = 0.5  # weighs a less likely reading of a date, such as the March of an earlier year
AFTERWARDS, AFTERWARDS_SECONDS = 0.4, 7 * 86_400  # people often describe a day in the week after it


class SemanticScorer:
    """Gives cosines as standard deviations above their mean, so that the weights suit any model."""

    def __init__(self, vectors: QuantizedVectors, query: Vector, visible_rows: NDArray) -> None:
        self._vectors, self._query = vectors, query
        sample = visible_rows[:: len(visible_rows) // SAMPLE or 1]
        self._sample = sample[vectors.scales.values[sample] > 0]
        self._is_known = len(query) == vectors.dimensions and len(self._sample) > 0
        if self._is_known:
            cosines = vectors.cosines(query, self._sample)
            self._mean = float(cosines.mean())
            squares = float(np.square(cosines - self._mean).sum()) + USUAL_SPREAD_VOTES * USUAL_SPREAD**2
            self._spread = math.sqrt(squares / (len(cosines) + USUAL_SPREAD_VOTES))

    def of(self, rows: NDArray) -> Vector:
        if not self._is_known:
            return np.zeros(len(rows), np.float32)
        scores = (self._vectors.cosines(self._query, rows) - self._mean) / self._spread
        return scores * (self._vectors.scales.values[rows] > 0)

    def score_of(self, cosine: float) -> float:
        return (cosine - self._mean) / self._spread if self._is_known else math.inf

    def roughly(self) -> tuple[NDArray[np.int16], float]:
        """Return rough points for every passage, and the number of points in one standard deviation."""
        if not self._is_known:
            return np.zeros(len(self._vectors.scales), np.int16), 10.0
        points = self._vectors.agreement(self._query)
        sample = points[self._sample]
        points[self._vectors.scales.values == 0] = sample.mean()
        return points, min(max(float(sample.std()), 5.0), 50.0)


class KeywordScorer:
    """Weights the query's terms by their rarity among the visible passages. The words' weights have unit length."""

    def __init__(self, tables: IndexTables, stems: list[str], visible: NDArray[np.bool_], visible_count: int) -> None:
        keys = [terms.hashed(term) for stem in stems for term in (stem, terms.root(stem))]
        counts = tables.postings.counts(keys)
        shares: list[tuple[int, int, float]] = []
        for at in range(0, len(keys), 2):
            if counts[at] == counts[at + 1]:  # the root adds no passage
                shares.append((counts[at], at, 1.0))
            else:
                shares += (counts[at], at, 1 - ROOT_SHARE), (counts[at + 1], at + 1, ROOT_SHARE)

        self.holders: list[NDArray] = []
        kept: list[float] = []
        weights, by_word, room, missing = [], [0.0] * len(stems), MAX_POSTINGS, 0.0
        for count, at, share in sorted(shares):
            if len(kept) == MAX_TERMS or (kept and count > room):
                break
            rows = tables.postings.rows(keys[at]) if count else np.zeros(0, np.intp)
            rows = rows[visible[rows]]
            if len(rows):
                room -= count
                rarity = math.log(1 + (visible_count - len(rows) + 0.5) / (len(rows) + 0.5))
                self.holders.append(rows)
                kept.append(share)
                weights.append(share * rarity)
                by_word[at // 2] += share * rarity
            elif share in (1.0, ROOT_SHARE):
                # A word that no visible passage holds still counts, so that matching the rest is no full match.
                missing += MISSING_WORD
        length = math.hypot(*by_word, math.sqrt(missing) * math.log(2 + 2 * visible_count))
        self.rarities = np.array(weights, np.float32) / (length or 1)
        self._whole = float(self.rarities.sum()) + missing
        self.shares = np.array(kept, np.float32) / math.sqrt(max(sum(kept) + missing, 1))  # ignores rarity

    def held_by(self, rows: NDArray) -> NDArray[np.bool_]:
        """Return a matrix with a row for each term and a column for each of these passages."""
        held = np.empty((len(self.holders), len(rows)), np.bool_)
        for line, holders in zip(held, self.holders, strict=True):
            np.equal(holders.take(holders.searchsorted(rows), mode="clip"), rows, out=line)
        return held

    def completeness(self, held: NDArray[np.bool_]) -> NDArray:
        """Score a passage 1 if it holds every word. The score falls steeply as words are missing."""
        return (self.rarities @ held / (self._whole or 1)) ** 4


def date_scores(times: NDArray, periods: list[Period], visible_messages: NDArray) -> Vector:
    """Score each message from 0 to 1. A period's first reading that has a visible message counts in full."""
    scores = np.zeros(len(times), np.float32)
    earliest = times.min()
    for period in periods:
        weight = 1.0
        for start, end in period.readings:
            if end + AFTERWARDS_SECONDS <= earliest:
                continue
            rows = np.flatnonzero((times >= start) & (times < end + AFTERWARDS_SECONDS * (not period.is_relative)))
            inside = times[rows] < end
            scores[rows] = np.maximum(scores[rows], np.where(inside, weight, weight * AFTERWARDS))
            if visible_messages[rows[inside]].any():
                weight = OTHER_READING
    return scores
