"""The passages' vectors: a bit a dimension to scan them all, and a byte a dimension to score the best."""

import numpy as np
from numpy.typing import NDArray

from chats.history.text.columns import Column
from memory.text.embedder import Vector

SAMPLE = 128  # rows that stand for the rest in what a query's cosines are usually like
FARTHEST = np.iinfo(np.uint16).max


class Vectors:
    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self._bytes = Column(np.int8, dimensions)
        self._scales = Column(np.float32)
        self._signs = [Column(np.uint64) for _ in range(0, dimensions, 64)]

    @property
    def size(self) -> int:
        return sum(column.size for column in (self._bytes, self._scales, *self._signs))

    def add(self, vectors: NDArray[np.int8], scales: NDArray) -> None:
        self._bytes.extend(vectors)
        self._scales.extend(scales)
        for column, bits in zip(self._signs, self._packed(vectors > 0).T, strict=True):
            column.extend(bits)

    def erase(self, rows: NDArray) -> None:
        for column in (self._bytes, self._scales, *self._signs):
            column.values[rows] = 0

    def distances(self, query: Vector) -> NDArray[np.uint16]:
        """For every row, how many of its signs differ from the query's."""
        total = np.zeros(len(self._scales), np.uint16)
        for column, bits in zip(self._signs, self._packed(query[None] > 0)[0], strict=True):
            total += np.bitwise_count(column.values ^ bits)
        return total

    def cosines(self, query: Vector, rows: NDArray) -> Vector:
        return self._bytes.values.take(rows, axis=0).astype(np.float32) @ query * self._scales.values[rows]

    def _packed(self, signs: NDArray[np.bool_]) -> NDArray[np.uint64]:
        packed = np.zeros((len(signs), 8 * len(self._signs)), np.uint8)
        packed[:, : (self.dimensions + 7) // 8] = np.packbits(signs, axis=1)
        return packed.view(np.uint64)
