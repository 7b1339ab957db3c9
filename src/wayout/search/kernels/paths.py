"""Point-to-point queries: one call of a kernel starts the search, runs it and writes the path."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record
from wayout.search.budget import Budget
from wayout.search.kernels.best_first import NO_TRACE, BestFirstSearch, best_first
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.progress import FOUND, NOT_STARTED, Progress
from wayout.search.kernels.slices import run_in_slices
from wayout.search.result import Status

SAME_GOALS = -1  # As a goal, this keeps the goals that the search was built with.


class PathSearch(Protocol):
    """A record that can answer one query after another. All but `make_room` are inlined."""

    progress: Progress

    def start(self, start: int, goal: int) -> None:
        """Begin a query. If `make_room` must run first, leave the outcome at `NOT_STARTED`."""

    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        """Expand up to `allowance` more states, and list them in `trace` unless that is empty."""

    def path_length(self, end: int) -> int:
        """How many states are on the path to the state `end`."""

    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        """Return that path's cost. `path` has its length, and must be filled if `is_wanted`."""

    def make_room(self) -> bool:
        """Grow the full array, or reset the stamps, so that the kernel can resume."""


@record
class BestFirstPathSearch(BestFirstSearch):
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

    path_length = BestFirstPathSearch.path_length
    write_path = BestFirstPathSearch.write_path

    def path_to(self, end: int, no_path: NDArray[Any]) -> tuple[NDArray[np.int32], float]:
        """The path to a state, and its cost. `no_path` is an empty path buffer."""
        tree: Any = self
        path = buffer_like(no_path, read_path(tree, end, no_path)[0])
        return path, read_path(tree, end, path)[1]


def run_search(
    search: PathSearch, start: int, goal: int, buffer: NDArray[Any], budget: Budget, slice_size: int
) -> tuple[Status, NDArray[np.int32] | None, float]:
    """Start or resume a search. Returns how it ended, and any path and its cost."""
    length, cost = 0, 0.0

    def advance(allowance: int) -> None:
        nonlocal length, cost
        length, cost = find_path(search, start, goal, allowance, NO_TRACE, buffer)

    status = run_in_slices(advance, search.make_room, search.progress, budget, slice_size)
    if status is not Status.FOUND:
        return status, None, 0.0
    if length <= len(buffer):
        return status, buffer[:length].copy(), cost
    buffer = buffer_like(buffer, length)
    advance(0)  # At the goal, this only writes the path.
    return status, buffer, cost


def buffer_like(buffer: NDArray[Any], length: int) -> NDArray[Any]:
    """A path buffer of the same kind, with room for this many states."""
    return np.empty((length, *buffer.shape[1:]), buffer.dtype)


@kernel
def find_path(
    search: PathSearch,
    start: int,
    goal: int,
    allowance: int,
    trace: NDArray[Any],
    path_buffer: NDArray[Any],
) -> tuple[int, float]:
    """Start or resume a query. Once it is at a goal, do as `read_path` does."""
    progress = search.progress
    if progress.outcome == NOT_STARTED:
        search.start(start, goal)
    if progress.outcome != NOT_STARTED and progress.outcome != FOUND:
        search.advance(allowance, trace)
    return read_path(search, progress.state, path_buffer) if progress.outcome == FOUND else (0, 0.0)


@kernel(steps=lambda path_buffer: 4 * len(path_buffer))
def read_path(search: PathSearch, end: int, path_buffer: NDArray[Any]) -> tuple[int, float]:
    """The length of the path to `end`. If it fits the buffer, write it and return its cost too."""
    length = search.path_length(end)
    if length > len(path_buffer):
        return length, 0.0
    return length, search.write_path(end, path_buffer[:length], True)
