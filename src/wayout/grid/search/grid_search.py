"""`best_first` on a grid, in the form that `find_path` and batches take."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError
from wayout._jit import inline, record
from wayout.search.kernels.best_first import BestFirstSearch, best_first
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.paths import SAME_GOALS, read_path

PATH_BUFFER_CELLS = 1 << 14


@record
class GridSearch(BestFirstSearch):
    """A `PathSearch`. Its expander must also have `path_length` and `write_path`."""

    @inline
    def start(self, start: int, goal: int) -> None:
        if self.nodes.has_stamps():
            if goal != SAME_GOALS:
                self.goals.first = goal
                self.heuristic.aim_at(goal, self.expander.node_of(goal))
            self.start_from(start)

    @inline
    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        best_first(self, allowance, trace)

    @inline
    def path_length(self, end: int) -> Any:
        return self.expander.path_length(self.nodes, end)

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> Any:
        return self.expander.write_path(self.nodes, end, path, is_wanted)


@record
class SearchTree:
    """The paths of a finished search, without its frontier and goals."""

    expander: Any
    nodes: NodeStore

    path_length = GridSearch.path_length
    write_path = GridSearch.write_path

    def path_to(self, end: int) -> tuple[NDArray[np.int32], float]:
        """The cells of the path to a packed cell, and its cost."""
        tree: Any = self
        cells = new_path_buffer(read_path(tree, end, new_path_buffer(0))[0])
        return cells, read_path(tree, end, cells)[1]


def new_path_buffer(cells: int = PATH_BUFFER_CELLS) -> NDArray[np.int32]:
    """Room for a kernel to write paths in, as rows and columns."""
    return np.empty((cells, 2), np.int32)


def cost_overflow() -> LimitError:
    return LimitError("the path's cost is too large for a 64-bit float; scale the costs down")
