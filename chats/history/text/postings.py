"""Which passages hold each term."""

import numpy as np
from numpy.typing import NDArray

LARGEST_MERGE = 250_000  # so that adding one message never sorts the whole index again


class Postings:
    """Sorted runs of numbers, each a term in its high half and a row in its low half."""

    def __init__(self) -> None:
        self._runs: list[NDArray[np.uint64]] = []

    @property
    def size(self) -> int:
        return sum(run.nbytes for run in self._runs)

    def add(self, terms: NDArray, rows: NDArray) -> None:
        run = terms.astype(np.uint64)
        run <<= 32
        run |= rows
        while self._runs and len(self._runs[-1]) <= min(4 * len(run), LARGEST_MERGE):
            run = np.concatenate([self._runs.pop(), run])
        if len(run):
            run.sort()
            self._runs.append(run)

    def keep(self, rows: NDArray[np.bool_]) -> None:
        self._runs = [run[rows[run.astype(np.uint32)]] for run in self._runs]

    def rows(self, terms: list[int]) -> list[NDArray[np.intp]]:
        """For each term, the rows that hold it."""
        first = np.array(terms, np.uint64) << 32
        last = first | 0xFFFFFFFF
        found = [[np.zeros(0, np.uint64)] for _ in terms]
        for run in self._runs:
            starts, ends = run.searchsorted(first).tolist(), run.searchsorted(last).tolist()
            for parts, start, end in zip(found, starts, ends, strict=True):
                parts.append(run[start:end])
        return [np.concatenate(parts).view(np.intp) & 0xFFFFFFFF for parts in found]
