"""Dijkstra's algorithm with no goal: from some cells to all that they reach."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.cost_range import CostRange
from wayout.grid.costs import is_open
from wayout.grid.kernels.expansion import (
    EXHAUSTED,
    NEEDS_ROOM,
    NO_TRACE,
    SLICE,
    SLICE_SPENT,
    Progress,
    expand,
    seed,
)
from wayout.grid.kernels.flooding import AT_START, DAM, flood
from wayout.grid.kernels.goals import Horizon
from wayout.grid.kernels.links import Links, NoLinks
from wayout.grid.kernels.scratch import STAMP_STEP, Scratch
from wayout.grid.kernels.terrain import Terrain, WholeTerrain
from wayout.search.budget import Budget
from wayout.search.frontiers import SIZE, Bands, Buckets, Frontier, Heap, Line

# Past this ratio of the dearest cell to the cheapest, most bands are empty, and a heap is quicker.
WIDEST_RANGE = 2000


def blank_scratch(cells: int) -> Scratch:
    """Scratch for one search. It takes up memory only where that search goes."""
    return Scratch(np.zeros(cells, np.uint16), np.zeros(cells), STAMP_STEP)


def frontier_for(terrain: Terrain, steps: CostRange) -> Frontier | Bands:
    """The quickest frontier for a search with no estimate, where cells cost what `steps` says."""
    least, most = (1.0, 1.0) if terrain.unit_costs else steps[:2]
    if type(terrain) is WholeTerrain:
        if terrain.unit_costs:
            return Line.empty(newest_first=False)
        return Buckets.empty(ring=1 << int(most).bit_length())
    if not (least > 1e-290 and most < 1e290 and most <= WIDEST_RANGE * least):
        return Heap.empty()
    # A band is a little narrower than it may be, so that rounding cannot matter.
    return Bands(Buckets.empty(ring=1 << int(2 * most / least + 2).bit_length()), 1.01 / least)


def exhaust(
    terrain: Terrain,
    links: Links | NoLinks,
    frontier: Frontier | Bands,
    scratch: Scratch,
    starts: NDArray[Any],
    reach: float = math.inf,
    budget: Budget | None = None,
    handicaps: NDArray[np.float64] | None = None,
) -> None:
    """Spread from distinct spots until all within `reach` is settled, or raise `LimitError`.

    `handicaps` are costs that the starts begin with. They need a heap.
    """
    handicaps = np.zeros(len(starts), scratch.cost_to.dtype) if handicaps is None else handicaps
    frontier = _with_room(frontier, len(starts))

    def advance(frontier: Any, progress: Progress, allowance: int) -> Progress:
        return expand(
            terrain, links, Horizon(reach), frontier, scratch, progress, allowance, NO_TRACE
        )

    _in_slices(advance, frontier, seed(terrain, frontier, scratch, starts, handicaps), budget)


def flooded(
    terrain: Terrain, starts: NDArray[Any], reach: float, budget: Budget
) -> NDArray[np.uint32]:
    """Each cell's level: quicker than `exhaust`, for 4 moves, one cost and no thin walls."""
    levels: NDArray[np.uint32] = np.multiply(~is_open(terrain.costs), DAM, dtype=np.uint32)
    queue = _with_room(Line.empty(newest_first=False), len(starts))
    queue.entries[: len(starts)] = cells = terrain.cell_at(starts)
    queue.counters[SIZE], levels[cells] = len(starts), AT_START

    def advance(queue: Any, progress: Progress, allowance: int) -> Progress:
        return flood(terrain, reach, queue, levels, progress, allowance)

    _in_slices(advance, queue, (SLICE_SPENT, 0, 0, len(starts), 0), budget)
    return levels


def _with_room(frontier: Any, entries: int) -> Any:
    while not frontier.has_room(entries):
        frontier = frontier.grown()
    return frontier


def _in_slices(
    advance: Callable[[Any, Progress, int], Progress],
    frontier: Frontier | Bands,
    progress: Progress,
    budget: Budget | None,
) -> None:
    budget = budget or Budget()
    while True:
        allowance = budget.allowance(progress[2], SLICE)
        progress = advance(frontier, progress, allowance)
        if progress[0] == EXHAUSTED:
            return
        if allowance == 0:
            raise budget.error()
        if progress[0] == NEEDS_ROOM:
            frontier = frontier.grown()
