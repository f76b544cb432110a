"""An array that grows at its end."""

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Column:
    """The capacity doubles, so most additions copy nothing. Capacity that is never written takes no memory."""

    def __init__(self, dtype: DTypeLike, *width: int) -> None:
        self._room = np.zeros((0, *width), dtype)
        self.values = self._room

    def __len__(self) -> int:
        return len(self.values)

    @property
    def size(self) -> int:
        return self.values.nbytes

    def extend(self, values: NDArray | list) -> None:
        held, needed = len(self), len(self) + len(values)
        if needed > len(self._room):
            self._room = np.zeros((2 * needed + 8, *self._room.shape[1:]), self._room.dtype)
            self._room[:held] = self.values
        self._room[held:needed] = values
        self.values = self._room[:needed]
