"""The range of a grid's costs, kept exact through edits without reading the whole grid again."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.costs import BYTE_WALL, bands


class CostRange(NamedTuple):
    """What the open cells cost. It decides the heuristic and the frontier."""

    least: float
    most: float
    whole: bool

    @property
    def uniform(self) -> bool:
        return self.least == self.most


class Census:
    """The range of each row of the stored costs, and of them all."""

    def __init__(self, costs: NDArray[Any]) -> None:
        rows, cols = costs.shape
        self._by_row = np.ones((3, rows))
        self._least, self._most, self._whole = self._by_row
        for band in bands(rows, cols):
            self._count(costs, band)
        self.range = self._total()

    def recount(self, costs: NDArray[Any], rows: slice | NDArray[Any]) -> None:
        """Take in an edit of these rows."""
        before = self._by_row[:, rows].tobytes()
        self._count(costs, rows)
        if self._by_row[:, rows].tobytes() != before:
            self.range = self._total()

    def _count(self, costs: NDArray[Any], rows: slice | NDArray[Any]) -> None:
        part = costs[rows]
        least = part.min(axis=1)
        if part.dtype == np.uint8:
            self._least[rows] = np.where(least == BYTE_WALL, math.inf, least)
            self._most[rows] = (part + np.uint8(1)).max(axis=1) - 1.0  # A wall wraps round to 0.
        else:
            self._least[rows] = least
            self._most[rows] = np.where(part < math.inf, part, 0).max(axis=1)
            self._whole[rows] = (part == np.floor(part)).all(axis=1)

    def _total(self) -> CostRange:
        least, most = float(self._least.min()), float(self._most.max())
        if least == math.inf:  # There is no open cell.
            return CostRange(1.0, 1.0, True)
        return CostRange(least, most, bool(self._whole.all()))
