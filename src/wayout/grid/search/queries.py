"""Runs one query on a grid by a given method, and reads its path."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel
from wayout.grid.board import Board
from wayout.grid.cells import col_of, row_of
from wayout.grid.path import path_from
from wayout.grid.search.heuristics import tightest_for
from wayout.grid.search.method import Method
from wayout.grid.search.observers import packed_cells_of, report_details, report_slice, watch_jumps
from wayout.grid.search.path_buffer import NO_CELLS, cost_overflow
from wayout.grid.search.workspace import Workspace
from wayout.search.kernels.paths import SAME_GOALS, PathSearch, SearchTree, find_path, run_search
from wayout.search.kernels.progress import NOT_STARTED
from wayout.search.kernels.slices import TRACED_SLICE, run_in_slices
from wayout.search.query import Query
from wayout.search.result import Result, Status, as_cost

PARTIAL_PAIRS = 1 << 22  # In a slice. A partial search measures each cell against each goal.


def run_query(workspace: Workspace, method: Method, query: Query, heuristic: str | None) -> Result:
    """`heuristic` is a name, or None for the default."""
    pack_cell = workspace.board.packing.pack_cell
    start, goals = pack_cell(query.start), list(map(pack_cell, query.goals))
    if query.partial or query.observers:
        return _run_traced(workspace, method, query, start, goals, heuristic)
    search, goal = method.search_for(workspace, start, goals, heuristic)
    search.progress.outcome, search.progress.expanded = NOT_STARTED, 0
    status, cells, cost = run_search(
        search, start, goal, workspace.path_buffer, query.budget, method.slice_size
    )
    return _result(workspace, method, query, search, status, cells, cost)


def _run_traced(
    workspace: Workspace,
    method: Method,
    query: Query,
    start: int,
    goals: list[int],
    heuristic: str | None,
) -> Result:
    """For observers and partial searches, which need to see each expanded cell."""
    board = workspace.board
    search = method.new_search(workspace, goals, heuristic or tightest_for(board))
    watch_jumps(board, search)
    tree, progress = SearchTree(search.expander, search.nodes), search.progress
    trace = np.empty(min(TRACED_SLICE, math.ceil(PARTIAL_PAIRS / len(goals))), np.int64)
    is_whole = board.has_whole_steps and method.takes_whole_steps
    goal_array, nearest = np.array(goals, np.int64), start

    def advance(allowance: int) -> None:
        nonlocal nearest
        before = progress.expanded
        find_path(search, start, SAME_GOALS, allowance, trace, NO_CELLS)
        expanded = trace[: progress.expanded - before]
        if query.partial:
            nearest = _nearest(board, tree, goal_array, expanded, nearest)
        if query.observers:
            report_slice(board, search, expanded, is_whole, query)

    status = run_in_slices(advance, search.make_room, progress, query.budget, len(trace))
    if query.observers:
        report_details(board, search, method.uses_heuristic, query)
    cells, cost = None, 0.0
    if status is Status.FOUND or query.partial:
        cells, cost = tree.path_to(progress.state if status is Status.FOUND else nearest, NO_CELLS)
    return _result(workspace, method, query, search, status, cells, cost)


def _result(
    workspace: Workspace,
    method: Method,
    query: Query,
    search: PathSearch,
    status: Status,
    cells: NDArray[np.int32] | None,
    cost: float,
) -> Result:
    counts = search.progress.expanded, search.progress.peak_frontier
    if cells is None:
        return query.result(method.name, status, (), None, *counts)
    if cost == math.inf:
        raise cost_overflow()
    board = workspace.board
    path = path_from(board.packing, board.lattice, cells)
    cost = as_cost(cost, board.has_whole_steps and method.takes_whole_steps)
    return query.result(method.name, status, path, cost, *counts)


def _nearest(
    board: Board, tree: SearchTree, goals: NDArray[Any], expanded: NDArray[Any], nearest: int
) -> int:
    """As `_nearest_to_goals`, on any lattice."""
    if board.is_standard:
        return _nearest_to_goals(tree, goals, expanded, nearest)
    candidates = np.r_[nearest, packed_cells_of(board, expanded)]
    points, ends = (
        board.lattice.centres(board.packing.unpack_cells(each)) for each in (candidates, goals)
    )
    distances = ((points[:, None] - ends) ** 2).sum(axis=2).min(axis=1).round(6)
    costs = tree.nodes.costs[board.exact.node_of(candidates)]
    return int(candidates[np.lexsort((costs, distances))[0]])


@kernel(steps=lambda goals, candidates: len(goals) * len(candidates))
def _nearest_to_goals(
    tree: SearchTree, goals: NDArray[Any], candidates: NDArray[Any], nearest: int
) -> int:
    """Of `nearest` and the candidates, the closest to a goal. Ties go to the cheapest."""
    expander, costs, least = tree.expander, tree.nodes.costs, _squared_distance(nearest, goals)
    for candidate in candidates:
        distance = _squared_distance(candidate, goals)
        is_cheaper = costs[expander.node_of(candidate)] < costs[expander.node_of(nearest)]
        if distance < least or (distance == least and is_cheaper):
            nearest, least = candidate, distance
    return nearest


@inline
def _squared_distance(packed_cell: int, goals: NDArray[Any]) -> int:
    least = 0x7FFF_FFFF_FFFF_FFFF
    for goal in goals:
        rows, cols = row_of(packed_cell) - row_of(goal), col_of(packed_cell) - col_of(goal)
        least = min(least, rows * rows + cols * cols)
    return least
