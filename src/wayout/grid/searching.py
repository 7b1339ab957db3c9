"""Answers a query on a grid: picks the frontier, runs the kernel in slices, and reads the path."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError
from wayout.grid.board import Board, Workspace
from wayout.grid.heuristics import TIGHTEST, kernel_goals, spot_of
from wayout.grid.kernels.expansion import AT_GOAL, EXHAUSTED, NEEDS_ROOM, expand, not_begun
from wayout.grid.kernels.goals import Goals, LoneGoal, nearest_to_goals
from wayout.grid.kernels.paths import count_cells, write_path
from wayout.grid.kernels.scratch import Scratch
from wayout.grid.kernels.terrain import WholeTerrain, col_of, row_of
from wayout.grid.moves import Cell
from wayout.grid.path import GridPath
from wayout.search.frontiers import Buckets, Frontier, Heap, Line
from wayout.search.query import Query
from wayout.search.result import Result, Status

SLICE = 1 << 18  # A few hundredths of a second.
TRACED_SLICE = 1 << 12
PARTIAL_PAIRS = 1 << 24  # A partial search measures each traced cell against each goal.

_LINES = {"bfs": "queue", "dfs": "stack"}
NO_TRACE = np.zeros(0, np.int64)
_STATUS = {AT_GOAL: Status.FOUND, EXHAUSTED: Status.NO_PATH}


def search(board: Board, algorithm: str, query: Query) -> Result:
    """Run "auto", BFS, DFS, Dijkstra or A*, towards goal cells and by a named heuristic or none."""
    heuristic = TIGHTEST[board.moves]
    if algorithm == "auto":
        algorithm = "astar"
        if isinstance(query.heuristic, str) and query.heuristic != "manhattan":
            heuristic = query.heuristic  # Manhattan is the default where it is safe.
    elif algorithm == "astar" and isinstance(query.heuristic, str):
        heuristic = query.heuristic
    least = 1.0 if board.quick.unit_costs else board.cost_range.least
    whole = type(board.quick) is WholeTerrain and heuristic == "manhattan"
    goals = kernel_goals(query.goals, heuristic, least if algorithm == "astar" else 0.0, whole)
    kind = _LINES.get(algorithm) or ("buckets" if whole else "heap")

    workspace = board.borrow_workspace()
    try:
        return _run(board, workspace, kind, goals, algorithm, query)
    finally:
        board.give_back(workspace)


def new_frontier(board: Board, kind: str) -> Frontier:
    if kind == "buckets":
        # A step raises a priority by its own cost, and by at most as much again in the estimate.
        return Buckets.empty(ring=1 << (2 * int(board.dearest_step)).bit_length())
    return Heap.empty() if kind == "heap" else Line.empty(newest_first=kind == "stack")


def _run(
    board: Board,
    workspace: Workspace,
    kind: str,
    goals: Goals | LoneGoal,
    algorithm: str,
    query: Query,
) -> Result:
    frontier = workspace.frontiers.get(kind)
    if frontier is None:
        frontier = workspace.frontiers[kind] = new_frontier(board, kind)
    scratch = workspace.fresh_scratch()
    most, trace = SLICE, NO_TRACE
    if query.partial or query.observers:
        most = min(TRACED_SLICE, math.ceil(PARTIAL_PAIRS / len(query.goals)))
        goal_spots = np.array(list(map(spot_of, query.goals)), np.int64)
        trace = np.empty(most, np.int64)

    nearest = spot_of(query.start)
    progress = not_begun(nearest)
    expanded = 0
    kernel = expand.typed((board.types, type(goals), kind))
    while True:
        allowance = query.budget.allowance(expanded, most)
        progress = kernel(board.quick, goals, frontier, scratch, progress, allowance, trace)
        outcome, spot, expanded_now, _, peak = progress
        if len(trace):
            spots = trace[: expanded_now - expanded]
            if query.partial:
                nearest = nearest_to_goals(board.quick, scratch, goal_spots, spots, nearest)
            if query.observers:
                _report(board, scratch, spots, query)
        expanded = expanded_now
        if outcome in _STATUS or allowance == 0:
            break
        if outcome == NEEDS_ROOM:
            frontier = workspace.frontiers[kind] = frontier.grown()

    status = _STATUS.get(outcome, Status.GAVE_UP)
    if outcome != AT_GOAL and not query.partial:
        return query.result(algorithm, status, (), None, expanded, peak)
    path, cost = read_path(board, scratch, spot if outcome == AT_GOAL else nearest)
    return query.result(algorithm, status, path, cost, expanded, peak)


def read_path(board: Board, scratch: Scratch, end: int) -> tuple[GridPath, float]:
    """The way to the spot `end` that a search left in `scratch`, and its cost."""
    types = board.types, scratch.cost_to.dtype
    cells = np.empty((count_cells.typed(types)(board.exact, scratch, end), 2), np.int32)
    cost = write_path.typed(types)(board.exact, scratch, end, cells)
    if cost == math.inf:
        raise LimitError("the path's cost is too large for a 64-bit float; scale the costs down")
    return GridPath(cells), board.as_cost(cost)


def _report(board: Board, scratch: Scratch, spots: NDArray[Any], query: Query) -> None:
    """The lab's own observers take a whole slice as arrays, which a large map needs."""
    takers = [getattr(observer, "_notify_cells", None) for observer in query.observers]
    if not all(takers):
        query.report_expanded(_replay(board, scratch, spots))
        return
    with query._off_the_clock():
        for take in filter(None, takers):
            take(row_of(spots) - 1, col_of(spots) - 1)


def _replay(board: Board, scratch: Scratch, spots: NDArray[Any]) -> Iterator[tuple[Cell, float]]:
    rows, cols = row_of(spots), col_of(spots)
    costs = scratch.cost_to[rows * board.quick.stride + cols]
    for row, col, cost in zip(rows.tolist(), cols.tolist(), costs.tolist(), strict=True):
        yield (row - 1, col - 1), board.as_cost(cost * board.unit)
