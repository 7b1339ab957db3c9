"""Dijkstra's algorithm with no goal: from some cells to all that they reach."""

import math
from typing import Any

from numpy.typing import NDArray

from wayout.grid.kernels.expansion import EXHAUSTED, NEEDS_ROOM, NO_TRACE, SLICE, expand, seed
from wayout.grid.kernels.goals import Horizon
from wayout.grid.kernels.scratch import Scratch
from wayout.grid.kernels.terrain import Terrain, WholeTerrain
from wayout.grid.workspace import Workspace
from wayout.search.budget import Budget


def exhaust(
    terrain: Terrain,
    workspace: Workspace,
    starts: NDArray[Any],
    reach: float = math.inf,
    budget: Budget | None = None,
) -> Scratch:
    """Spread from distinct spots until all within `reach` is settled, or raise `LimitError`."""
    kind = "heap"
    if type(terrain) is WholeTerrain:
        kind = "queue" if terrain.unit_costs else "buckets"
    budget = budget or Budget(None, None, None)
    scratch, frontier = workspace.fresh_scratch(), workspace.frontier(kind)
    while not frontier.has_room(len(starts)):
        frontier = workspace.grow(kind)
    progress = seed(terrain, frontier, scratch, starts)
    while True:
        allowance = budget.allowance(progress[2], SLICE)
        progress = expand(terrain, Horizon(reach), frontier, scratch, progress, allowance, NO_TRACE)
        if progress[0] == EXHAUSTED:
            return scratch
        if allowance == 0:
            raise budget.error()
        if progress[0] == NEEDS_ROOM:
            frontier = workspace.grow(kind)
