"""Stores each vector twice: one bit a dimension to scan all passages, and one byte a dimension to score the best."""

import numpy as np
from numpy.typing import NDArray

from language.embedder import Vector
from search.engine.columns import Column

CENTRE_SAMPLE = 500


class QuantizedVectors:
    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self.scales = Column(np.float32)  # zero where a passage has no vector
        self._bytes = Column(np.int8, dimensions)
        self._signs = [Column(np.uint64) for _ in range(0, dimensions, 64)]
        # Many models put all texts on one side of the origin, so signs are taken around the texts' centre.
        self._centre = np.zeros(dimensions, np.int8)
        self._query_centre = np.zeros(dimensions, np.float32)

    @property
    def size(self) -> int:
        return sum(column.size for column in (self._bytes, self.scales, *self._signs))

    def add(self, vectors: NDArray[np.int8], scales: NDArray) -> None:
        held = len(self.scales)
        self._bytes.extend(vectors)
        self.scales.extend(scales)
        if held < CENTRE_SAMPLE <= len(self.scales):
            self._find_centre()
            self._signs, vectors = [Column(np.uint64) for _ in self._signs], self._bytes.values
        for column, bits in zip(self._signs, self._packed(vectors > self._centre).T, strict=True):
            column.extend(bits)

    def erase(self, rows: NDArray) -> None:
        for column in (self._bytes, self.scales, *self._signs):
            column.values[rows] = 0

    def agreement(self, query: Vector) -> NDArray[np.int16]:
        """Count, for every row, the signs that it shares with the query."""
        total = np.zeros(len(self.scales), np.int16)
        for column, bits in zip(self._signs, ~self._packed(query[None] > self._query_centre)[0], strict=True):
            total += np.bitwise_count(column.values ^ bits)
        return total

    def cosines(self, query: Vector, rows: NDArray) -> Vector:
        return self._bytes.values.take(rows, axis=0).astype(np.float32) @ query * self.scales.values[rows]

    def _find_centre(self) -> None:
        rows = np.flatnonzero(self.scales.values)
        if len(rows):
            rows = rows[:: len(rows) // CENTRE_SAMPLE or 1]
            sample = self._bytes.values[rows]
            self._centre = np.rint(sample.mean(axis=0)).astype(np.int8)
            self._query_centre = self.scales.values[rows] @ sample / len(rows)

    def _packed(self, signs: NDArray[np.bool_]) -> NDArray[np.uint64]:
        packed = np.zeros((len(signs), 8 * len(self._signs)), np.uint8)
        packed[:, : (self.dimensions + 7) // 8] = np.packbits(signs, axis=1)
        return packed.view(np.uint64)
