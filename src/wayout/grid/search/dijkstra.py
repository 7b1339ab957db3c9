"""Dijkstra's algorithm with no goal: from some cells to all that they reach."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.cost_range import CostRange
from wayout.grid.search.expander import GridExpander
from wayout.grid.terrain import Terrain, WholeTerrain
from wayout.search.budget import Budget
from wayout.search.kernels.best_first import BestFirstSearch
from wayout.search.kernels.frontiers.buckets import BucketQueue, ScaledBucketQueue
from wayout.search.kernels.frontiers.deque import Deque
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.goals import NoGoals
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.progress import Progress
from wayout.search.result import Status

# If the costliest step is more than this many times the cheapest, most buckets would be empty.
WIDEST_RANGE = 2000


def dijkstra(
    expander: GridExpander,
    steps: CostRange,
    nodes: NodeStore,
    starts: NDArray[np.int64],
    budget: Budget,
    max_cost: float = math.inf,
    initial_costs: NDArray[np.float64] | None = None,
) -> None:
    """Close every cell within `max_cost` of some distinct packed cells, or raise `LimitError`."""
    search = dijkstra_search(expander, steps, nodes, max_cost)
    if initial_costs is not None:
        search.frontier = Heap.empty()
    search.start_from_all(starts, initial_costs)
    if search.run(budget) is Status.GAVE_UP:
        raise budget.error()


def dijkstra_search(
    expander: GridExpander, steps: CostRange, nodes: NodeStore, max_cost: float = math.inf
) -> BestFirstSearch:
    """A search that has not been started. Its starts must all cost 0."""
    frontier, goals = _frontier_for(expander.terrain, steps), NoGoals(max_cost)
    return BestFirstSearch(expander, ZeroHeuristic(), goals, frontier, nodes, Progress())


def _frontier_for(terrain: Terrain, steps: CostRange) -> Any:
    least, most = (1.0, 1.0) if terrain.unit_costs else steps[:2]
    if type(terrain) is WholeTerrain:
        return Deque.empty(newest_first=False) if terrain.unit_costs else BucketQueue.empty(most)
    if not (least > 1e-290 and most < 1e290 and most <= WIDEST_RANGE * least):
        return Heap.empty()
    # A bucket is a little narrower than the cheapest step, so that rounding cannot matter.
    return ScaledBucketQueue.empty(2 * most / least + 2, 1.01 / least)
