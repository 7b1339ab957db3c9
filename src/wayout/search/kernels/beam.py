"""Beam search as `best_first` runs it. It expands states in the order of `textbook/beam.py`."""

from dataclasses import field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.search.kernels.frontiers.stable_heap import StableHeap
from wayout.search.kernels.growth import doubled
from wayout.search.kernels.paths import BestFirstPathSearch


@record
class Beam(StableHeap):
    """The level that is being expanded, and a heap of the candidates for the next one."""

    level: NDArray[np.int64] = field(init=False)
    level_size: int = 0
    taken: int = 0  # From the level.
    has_dropped: bool = False

    clear_heap = StableHeap.clear

    def __post_init__(self) -> None:
        self.level = np.zeros_like(self.entries)

    def grow(self) -> None:
        self.level = doubled(self.level)
        StableHeap.grow(self)

    @inline
    def clear(self, least_priority: float) -> None:
        self.clear_heap(least_priority)
        self.level_size, self.taken, self.has_dropped = 0, 0, False


@record
class BeamSearch(BestFirstPathSearch):
    """Its frontier is a `Beam`."""

    width: int

    is_suboptimal = True

    @inline
    def priority_of(self, cost: float, state: int, node: int) -> Any:
        """A goal's is negative, so that it comes before any other state."""
        priority = cost + float(self.heuristic.estimate(state, node))
        return -1 / (1 + priority) if self.goals.contains(state) else priority

    @inline
    def never_reopens(self) -> Any:
        return True

    @inline
    def next_state(self) -> Any:
        beam = self.frontier
        if beam.taken == beam.level_size:
            self.choose_level()
        beam.taken += 1
        return beam.level[unsigned(beam.taken - 1)]

    @inline
    def choose_level(self) -> None:
        """Keep the best candidates, and forget the others.

        A state may be in the heap more than once, so those that are kept are closed meanwhile.
        """
        beam, nodes, expander = self.frontier, self.nodes, self.expander
        beam.level_size = beam.taken = 0
        while beam.size > 0 and beam.level_size < self.width:
            state = beam.pop()
            if not nodes.is_closed(expander.node_of(state)):
                nodes.close(expander.node_of(state))
                beam.level[unsigned(beam.level_size)] = state
                beam.level_size += 1
        while beam.size > 0:
            node = expander.node_of(beam.pop_any())
            if not nodes.is_closed(node):
                nodes.forget(node)
                beam.has_dropped = True
        for slot in range(beam.level_size):
            nodes.reopen(expander.node_of(beam.level[slot]))
        self.progress.frontier_size = beam.level_size
