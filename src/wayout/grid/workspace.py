"""The arrays that one search writes to. They are kept, at their grown size, for the next."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.kernels.scratch import LAST_STAMP, STAMP_STEP, Scratch
from wayout.search.frontiers import Buckets, Frontier, Heap, Line

PAPER_CELLS = 1 << 14


def new_paper(cells: int = PAPER_CELLS) -> NDArray[np.int32]:
    """Room for a kernel to write paths in, as rows and columns."""
    return np.empty((cells, 2), np.int32)


class Workspace:
    """One thread's scratch and frontiers. Pages that no search touches take up no memory."""

    __slots__ = (
        "_cost_to",
        "_dearest_step",
        "_floats",
        "_frontiers",
        "_marks",
        "_parents",
        "_stamp",
        "paper",
    )

    def __init__(self, cells: int, cost_type: type, dearest_step: float) -> None:
        self._marks = np.empty(cells, np.uint16)
        self._cost_to: NDArray[Any] = np.empty(cells, cost_type)
        self._floats = self._cost_to if cost_type is np.float64 else None
        self._parents: NDArray[np.uint32] | None = None
        self._stamp = LAST_STAMP  # So the marks are zeroed only if a search wants them.
        self.paper = new_paper()
        self._dearest_step = dearest_step
        self._frontiers: dict[str, Frontier] = {}

    def fresh_scratch(self, searches: int = 1, of_floats: bool = False) -> Scratch:
        """Scratch in which no cell is reached, with stamps enough for so many searches."""
        if self._stamp + searches * STAMP_STEP > LAST_STAMP:
            self._marks, self._stamp = np.zeros(len(self._marks), np.uint16), 0
        first = self._stamp + STAMP_STEP
        self._stamp += searches * STAMP_STEP
        if not of_floats:
            return Scratch(self._marks, self._cost_to, first)
        if self._floats is None:
            self._floats = np.empty(len(self._marks))
        return Scratch(self._marks, self._floats, first)

    def parents(self) -> NDArray[np.uint32]:
        """For a search whose moves are longer than a step: how it came to each cell."""
        if self._parents is None:
            self._parents = np.empty(len(self._marks), np.uint32)
        return self._parents

    def frontier(self, kind: str) -> Any:
        """The "queue", the "stack", the "buckets" or the "heap"."""
        frontier = self._frontiers.get(kind)
        if frontier is None:
            frontier = self._frontiers[kind] = self._new_frontier(kind)
        return frontier

    def grow(self, kind: str) -> Frontier:
        """Give a frontier more room. It keeps its entries."""
        frontier = self._frontiers[kind] = self._frontiers[kind].grown()
        return frontier

    def _new_frontier(self, kind: str) -> Frontier:
        if kind == "buckets":
            # A step raises a priority by its own cost, and the estimate by at most the step back.
            return Buckets.empty(ring=1 << (2 * int(self._dearest_step)).bit_length())
        return Heap.empty() if kind == "heap" else Line.empty(newest_first=kind == "stack")
