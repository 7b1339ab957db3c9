"""A shortest-path tree that is grown only until it holds the states that are asked about."""

import math
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record
from wayout.search.batch.chunk import NO_COMPONENTS, Abandoned, Answers, BatchArrays, answer_chunk
from wayout.search.kernels.best_first import NO_TRACE, BestFirstSearch, best_first
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.paths import SearchTree
from wayout.search.kernels.progress import EXHAUSTED, FOUND, NEEDS_ROOM, Progress
from wayout.search.kernels.slices import SLICE

FIRST_SLICE = 512
OVERSHOOT = 1 / 6  # Each later slice is this share of the expansions so far.


class Tree:
    """Dijkstra's algorithm with no goal, which is paused between slices to see if it is done."""

    def __init__(self, search: BestFirstSearch, path_buffer: NDArray[np.int32]) -> None:
        self.search, self._path_buffer = search, path_buffer
        self._root: int | None = None

    @property
    def progress(self) -> Progress:
        return self.search.progress

    def nodes(self) -> NodeStore:
        return self.search.nodes  # type: ignore[no-any-return]

    def grow(
        self,
        root: int,
        others: NDArray[np.int64],
        stop: threading.Event | None,
        most_expanded: float = math.inf,
    ) -> bool:
        """Make the cost of each of `others` final. Returns False if that takes too much work."""
        search, progress = self.search, self.search.progress
        if root != self._root:
            search.start_from_all(np.array([root]))
            self._root = root
        pending = search.expander.node_of(others)
        while progress.outcome != EXHAUSTED:
            if self._is_final(pending[-1]):
                pending = pending[~self._is_final(pending)]
                if not len(pending):
                    break
            if stop is not None and stop.is_set():
                raise Abandoned
            if progress.expanded >= most_expanded:
                return False
            size = max(FIRST_SLICE, len(pending), int(OVERSHOOT * progress.expanded))
            best_first(search, min(size, SLICE), NO_TRACE)
            if progress.outcome == NEEDS_ROOM:
                search.make_room()
        return True

    def _is_final(self, nodes: Any) -> Any:
        store, frontier = self.search.nodes, self.search.frontier
        is_closed = store.is_reached_and_closed(nodes)
        if frontier.is_exact:
            return is_closed
        return is_closed & (store.costs[nodes] <= frontier.lower_bound())

    def costs(self, others: NDArray[np.int64]) -> NDArray[np.float64]:
        """The tree must have been grown for these states."""
        store, nodes = self.search.nodes, self.search.expander.node_of(others)
        return np.where(store.is_reached(nodes), store.costs[nodes], math.inf)

    def answers(self, ends: NDArray[np.int64], keeps_paths: bool) -> Answers:
        """The same for pairs that start at the root. The first is charged with all the work."""
        reader: Any = TreeReader(self.search.expander, self.nodes(), Progress())
        batch = BatchArrays.for_queries(ends, self._path_buffer, keeps_paths)
        answers = answer_chunk(batch, lambda: ("dijkstra", reader, NO_COMPONENTS), None, None)
        self._path_buffer = batch.path_buffer
        answers.expanded[0] = self.progress.expanded
        answers.peak_frontiers[:] = max(self.progress.peak_frontier, 1)
        return answers


@record
class TreeReader(SearchTree):
    """A `PathSearch` that finds each goal in a tree which has been grown already."""

    progress: Progress

    def make_room(self) -> bool:
        raise AssertionError("it writes to no array of its own")

    @inline
    def start(self, start: int, goal: int) -> None:
        is_reached = self.nodes.is_reached(self.expander.node_of(goal))
        self.progress.state, self.progress.outcome = goal, FOUND if is_reached else EXHAUSTED

    @inline
    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        pass
