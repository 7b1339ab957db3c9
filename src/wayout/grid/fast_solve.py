"""A fast way through `solve`, for the commonest call: two cells of a grid, and no options.

The kernel answers a short query in about a microsecond. The general path, which builds a `Solver`,
a `Budget` and a `Query`, takes ten. This gives the same results with few Python calls, and leaves
every unusual argument, and every error message, to the general path.
"""

import math
from operator import index as as_int
from typing import Any

from wayout._jit import clock
from wayout.grid.cells import ROW_SHIFT
from wayout.grid.engine import GridEngine
from wayout.grid.path import GridPath
from wayout.grid.search.method import BEST_FIRST_METHODS
from wayout.grid.search.path_buffer import cost_overflow
from wayout.search.algorithms import Algorithm
from wayout.search.budget import NO_LIMITS
from wayout.search.kernels.best_first import NO_TRACE
from wayout.search.kernels.paths import find_path, run_search
from wayout.search.kernels.progress import FOUND, NOT_STARTED
from wayout.search.kernels.slices import SLICE
from wayout.search.result import Result, Status, new_result

_FOUND = Status.FOUND  # Looking up an enum's member is slow.


def solve_pair(
    engine: GridEngine, grid: Any, algorithm: Algorithm | None, start: Any, goal: Any
) -> Result | None:
    """`algorithm` is None for "auto". The caller holds the engine's lock for reading."""
    began, board, index = clock(), engine.board, engine.index
    try:
        (row, col), (goal_row, goal_col) = start, goal
        row, col = as_int(row) + 1, as_int(col) + 1
        goal_row, goal_col = as_int(goal_row) + 1, as_int(goal_col) + 1
        cost_at, wall = board.costs.item, board.wall  # The border is a wall too.
        if row | col | goal_row | goal_col < 0 or wall in (
            cost_at(row, col),
            cost_at(goal_row, goal_col),
        ):
            return None
    except (TypeError, ValueError, IndexError, OverflowError):
        return None
    start, goal = (row << ROW_SHIFT) + col, (goal_row << ROW_SHIFT) + goal_col

    method = index.method_for(1, NO_LIMITS) if algorithm is None else BEST_FIRST_METHODS[algorithm]
    if algorithm is None and index.components.separates(start, goal):
        return None
    cells: Any
    cost: Any
    workspace = engine.workspaces.borrow()
    search = workspace.searches.get(method) or method.reusable_search(workspace)
    progress, buffer = search.progress, workspace.path_buffer
    progress.outcome = NOT_STARTED
    length, cost = find_path(search, start, goal, SLICE, NO_TRACE, buffer)
    if progress.outcome == FOUND and length <= len(buffer):
        status, cells = _FOUND, buffer[:length].copy()
    else:
        status, cells, cost = run_search(search, start, goal, buffer, NO_LIMITS, SLICE)
    expanded, peak = progress.expanded, progress.peak_frontier
    engine.workspaces.give_back(workspace)

    if algorithm is None:
        index.record(expanded, 0 if status is _FOUND else expanded)
    if cells is None:
        path, cost = grid.path_of(()), None
    elif cost == math.inf:
        raise cost_overflow()
    else:
        path = GridPath(cells, grid, board.lattice)
        if board.has_whole_steps and cost < 2.0**53:
            cost = int(cost)
    return new_result(status, path, cost, expanded, peak, clock() - began, method.name)
