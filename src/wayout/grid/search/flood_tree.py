"""The shortest-path trees of a grid with 4 moves and one cost, for batches and matrices."""

import math
import threading

import numpy as np
from numpy.typing import NDArray

from wayout.grid.cells import col_of, row_of
from wayout.grid.search.flood_fill import AT_START, UNREACHED, flood_fill, write_marks
from wayout.grid.search.path_buffer import new_path_buffer
from wayout.grid.terrain import Terrain
from wayout.search.batch.chunk import Abandoned
from wayout.search.batch.tree import Tree
from wayout.search.budget import NO_LIMITS
from wayout.search.kernels.best_first import BestFirstSearch
from wayout.search.kernels.nodes import STAMP_STEP, NodeStore
from wayout.search.kernels.progress import Progress

FLOOD_SPEED = 3  # A flood fill takes this many cells in the time of one expansion.


class FloodTree(Tree):
    """It floods the whole grid if the cells asked about are far enough from the root for that."""

    def __init__(self, search: BestFirstSearch, terrain: Terrain) -> None:
        super().__init__(search, new_path_buffer())
        self._terrain = terrain
        self._levels: NDArray[np.uint32] | None = None  # None unless the last tree was flooded.
        self._flooded = Progress()

    def grow(
        self,
        root: int,
        others: NDArray[np.int64],
        stop: threading.Event | None,
        most_expanded: float = math.inf,
    ) -> bool:
        terrain, self._levels = self._terrain, None
        radius = (abs(row_of(others) - row_of(root)) + abs(col_of(others) - col_of(root))).max()
        size = len(terrain.costs)
        if FLOOD_SPEED * radius**2 < size or size > most_expanded:
            return super().grow(root, others, stop, most_expanded)
        if stop is not None and stop.is_set():
            raise Abandoned
        self._flooded = Progress()
        self._levels = flood_fill(terrain, np.array([root]), math.inf, NO_LIMITS, self._flooded)
        return True

    @property
    def progress(self) -> Progress:
        return super().progress if self._levels is None else self._flooded

    def costs(self, others: NDArray[np.int64]) -> NDArray[np.float64]:
        if self._levels is None:
            return super().costs(others)
        terrain = self._terrain
        levels = self._levels[terrain.node_of(others)]
        return np.where(levels == UNREACHED, math.inf, (levels - AT_START) * terrain.common_cost)

    def nodes(self) -> NodeStore:
        if self._levels is None:
            return super().nodes()
        nodes = NodeStore(np.zeros(len(self._levels), np.uint16), np.empty(0), STAMP_STEP)
        write_marks(self._levels, self._terrain.stride, nodes)
        return nodes
