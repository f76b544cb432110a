"""The inverted index, which lists the passages that hold each term."""

import numpy as np
from numpy.typing import NDArray

ROW = 0xFFFFFFFF
LARGEST_MERGE = 250_000  # larger runs are not merged, so adding a message never sorts the whole index


class Postings:
    """Holds sorted runs of 64-bit numbers. Each number has a term in its high half and a row in its low half."""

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

    def counts(self, terms: list[int]) -> list[int]:
        first = np.array(terms, np.uint64) << 32
        total = np.zeros(len(terms), np.intp)
        for run in self._runs:
            total += run.searchsorted(first | ROW) - run.searchsorted(first)
        return total.tolist()

    def rows(self, term: int) -> NDArray[np.intp]:
        """Return the term's rows. They come out sorted, since each run holds later rows than the one before."""
        ends = np.array([term << 32, term << 32 | ROW], np.uint64)
        parts = [run[slice(*run.searchsorted(ends).tolist())] for run in self._runs]
        return np.concatenate(parts).view(np.intp) & ROW
