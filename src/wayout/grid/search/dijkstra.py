"""Dijkstra's algorithm with no goal: from some cells to all that they reach."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.board import Board
from wayout.grid.costs import sample_of
from wayout.grid.search.expander import GridExpander, InOrderGridExpander
from wayout.grid.search.turns import TurnExpander
from wayout.grid.terrain import Terrain, WholeTerrain
from wayout.search.budget import Budget
from wayout.search.kernels.best_first import BestFirstSearch
from wayout.search.kernels.frontiers.buckets import BucketQueue, ScaledBucketQueue
from wayout.search.kernels.frontiers.deque import Deque
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.frontiers.hot_queue import HotQueue
from wayout.search.kernels.goals import NoGoals
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.progress import Progress
from wayout.search.result import Status

# If the costliest step is more than this many times the cheapest, most buckets would be empty.
WIDEST_RANGE = 2000

HOT_BUCKETS = 1 << 13
MOST_BUCKETS_IN_A_STEP = 256  # Of a typical step, if buckets are to be narrower than the cheapest.
BUCKETS_IN_A_STEP = {2: 256, 3: 2048}  # Otherwise. A volume's wavefront has the most nodes to sort.


def dijkstra(
    expander: Any,
    board: Board,
    nodes: NodeStore,
    starts: NDArray[np.int64],
    budget: Budget,
    max_cost: float = math.inf,
    initial_costs: NDArray[np.float64] | None = None,
) -> None:
    """Close every cell within `max_cost` of some distinct packed cells, or raise `LimitError`."""
    search = dijkstra_search(expander, board, nodes, max_cost, initial_costs is not None)
    search.start_from_all(starts, initial_costs)
    if search.run(budget) is Status.GAVE_UP:
        raise budget.error()


def dijkstra_search(
    expander: Any,
    board: Board,
    nodes: NodeStore,
    max_cost: float = math.inf,
    has_initial_costs: bool = False,
) -> BestFirstSearch:
    """A search that has not been started."""
    terrain = expander.terrain
    pays_on_entry = not (terrain.backwards or terrain.mean_costs)
    has_real_costs = type(terrain) is Terrain and not terrain.unit_costs
    if type(expander) is GridExpander and board.moves > 16 and has_real_costs and pays_on_entry:
        expander = InOrderGridExpander.over(terrain)
    needs_order = has_initial_costs or type(expander) in (InOrderGridExpander, TurnExpander)
    frontier = None if needs_order else _unsorted_frontier(terrain, board)
    if frontier is None:
        frontier = (
            Heap.empty() if board.is_standard else _hot_queue(expander, board, nodes, needs_order)
        )
    return BestFirstSearch(
        expander, ZeroHeuristic(), NoGoals(max_cost), frontier, nodes, Progress()
    )


def _unsorted_frontier(terrain: Terrain, board: Board) -> Any:
    """A queue or a ring of buckets, unless the costs vary too widely for that."""
    least, most = (1.0, 1.0) if terrain.unit_costs else board.step_range[:2]
    is_whole = type(terrain) is WholeTerrain
    if (is_whole and terrain.unit_costs) or getattr(terrain, "counts_moves", False):
        return Deque.empty(newest_first=False)
    if is_whole:
        return BucketQueue.empty(most)
    if not (least > 1e-290 and most < 1e290 and most <= WIDEST_RANGE * least):
        return None
    longest = 2 if board.is_standard else 3  # In straight steps, with room to spare.
    # A bucket is a little narrower than the cheapest step, so that rounding cannot matter.
    return ScaledBucketQueue.empty(longest * most / least + 2, 1.01 / least)


def _hot_queue(expander: Any, board: Board, nodes: NodeStore, needs_order: bool) -> HotQueue:
    sample, least = sample_of(board.costs), board.step_range.least
    step = float(np.median(sample)) * max(board.cell_size) if len(sample) else 0.0
    step = step + board.movement.turn_cost if 1e-290 < step < 1e290 else 1.0
    if not needs_order and step < MOST_BUCKETS_IN_A_STEP * least:
        return HotQueue.over(expander, nodes, HOT_BUCKETS, 1.01 / least, sorts=False)
    per_cost = BUCKETS_IN_A_STEP[board.costs.ndim] / step
    return HotQueue.over(expander, nodes, HOT_BUCKETS, per_cost, sorts=True)
