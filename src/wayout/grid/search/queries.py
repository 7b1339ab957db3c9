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
from wayout.grid.search.turns import with_last_layer
from wayout.grid.search.workspace import Workspace
from wayout.search.kernels.paths import SAME_GOALS, SearchTree, find_path, run_search
from wayout.search.kernels.progress import NOT_STARTED
from wayout.search.kernels.slices import TRACED_SLICE, final_status, run_in_slices
from wayout.search.query import Query, cost_in, has_one_start, initial_cost_of
from wayout.search.result import Result, Status

PARTIAL_PAIRS = 1 << 22  # In a slice. A partial search measures each cell against each goal.


def run_query(workspace: Workspace, method: Method, query: Query, heuristic: str | None) -> Result:
    """`heuristic` is a name, or None for the default. Several starts need a `GeneralMethod`."""
    pack_cell = workspace.board.packing.pack_cell
    start, goals = pack_cell(query.starts[0]), list(map(pack_cell, query.goals))
    if query.partial or query.observers:
        return _run_traced(workspace, method, query, start, goals, heuristic)
    if has_one_start(query):
        search, goal = method.search_for(workspace, start, goals, heuristic)
        search.progress.outcome, search.progress.expanded = NOT_STARTED, 0
    else:
        search, goal = _new_search(workspace, method, query, goals, heuristic), SAME_GOALS
    status, cells, cost = run_search(
        search, start, goal, workspace.path_buffer, query.budget, method.slice_size
    )
    is_whole = workspace.board.has_whole_steps and method.takes_whole_steps
    return _result(workspace.board, method.name, is_whole, query, search, status, cells, cost)


def run_two_sided(workspace: Workspace, query: Query) -> Result:
    from wayout.grid.search.general import two_sided_search

    board = workspace.board
    (starts, costs), goals = _starts_of(board, query), board.packing.pack_cells(query.goals)
    search = two_sided_search(workspace, starts.tolist(), goals.tolist())
    search.start(starts, costs, goals)

    def report(side: Any, expanded: NDArray[np.int64]) -> None:
        report_slice(board, side, expanded, board.has_whole_steps, query)

    status = search.run(query.budget, report if query.observers else None)
    cells, cost = search.path(NO_CELLS) if status is Status.FOUND else (None, 0.0)
    return _result(
        board, "bidirectional", board.has_whole_steps, query, search, status, cells, cost
    )


def _starts_of(board: Board, query: Query) -> tuple[NDArray[np.int64], Any]:
    """The kernel's states and any initial costs, in the units of `board.quick`."""
    states = board.packing.pack_cells(query.starts)
    if query.initial_costs is None:
        return states, None
    costs = np.array(query.initial_costs, float) / board.unit
    if board.turn_costs is None:
        return states, costs
    return with_last_layer(states, board.node_count // board.costs.size), np.tile(costs, 2)


def _new_search(
    workspace: Workspace, method: Method, query: Query, goals: list[int], heuristic: str | None
) -> Any:
    """If there are several starts, it has been started. Otherwise `find_path` does that."""
    search = method.new_search(workspace, goals, heuristic or tightest_for(workspace.board))
    if not has_one_start(query):
        search.start_from_all(*_starts_of(workspace.board, query), is_guided=True)
    return search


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
    search = _new_search(workspace, method, query, goals, heuristic)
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
    return _result(board, method.name, is_whole, query, search, status, cells, cost)


def _result(
    board: Board,
    name: str,
    is_whole: bool,
    query: Query,
    search: Any,
    status: Status,
    cells: NDArray[np.int32] | None,
    cost: float,
) -> Result:
    counts = search.progress.expanded, search.progress.peak_frontier
    status = final_status(search, status, query.budget)
    if cells is None:
        return query.result(name, status, (), None, *counts)
    if cost == math.inf:
        raise cost_overflow()
    path = path_from(board.packing, board.lattice, cells)
    if query.initial_costs is not None and board.turn_costs is None:
        cost += initial_cost_of(query, path[0])  # Only with turns is it the node store's cost.
    return query.result(name, status, path, cost_in(query, cost, is_whole), *counts)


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
