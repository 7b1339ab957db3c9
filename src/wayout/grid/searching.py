"""Answers one query on a grid: runs its finder in slices, and reads the path."""

import math
from typing import Any

import numpy as np

from wayout.grid.board import Board, as_cost
from wayout.grid.finders import Outfit, outfit_for, read_path, too_dear
from wayout.grid.heuristics import TIGHTEST, spot_of
from wayout.grid.index.climbing import GOAL, LENGTH
from wayout.grid.index.planner import Index
from wayout.grid.kernels.expansion import AT_GOAL, EXHAUSTED, NEEDS_ROOM, NO_TRACE, SLICE, not_begun
from wayout.grid.kernels.finding import find
from wayout.grid.kernels.goals import nearest_to_goals
from wayout.grid.moves import Cell
from wayout.grid.path import GridPath
from wayout.grid.reporting import report_details, report_slice
from wayout.grid.workspace import Workspace, new_paper
from wayout.search.query import Query
from wayout.search.result import Result, Status

TRACED_SLICE = 1 << 12
SIGHTED_SLICE = 1 << 12  # One expansion of Theta* can look across the whole map.
PARTIAL_PAIRS = 1 << 24  # A partial search measures each traced cell against each goal.

_STATUS = {AT_GOAL: Status.FOUND, EXHAUSTED: Status.NO_PATH}
_NO_PAPER = new_paper(0)


def search(board: Board, index: Index, method: str, query: Query) -> Result:
    """Run "auto" or a named algorithm, towards goal cells and by a named heuristic or none."""
    heuristic = TIGHTEST[board.moves]
    if isinstance(query.heuristic, str) and method in ("astar", "jps"):
        heuristic = query.heuristic
    is_free_to_choose = False
    if method == "auto":
        method = "astar"
        is_free_to_choose = (
            not (query.partial or query.observers) and query.budget.max_expanded is None
        )
        if is_free_to_choose:
            method = index.method_for(len(query.goals), query.budget)
            if len(index.labels) and index.separates(query.start, query.goals):
                return query.result("components", Status.NO_PATH)
        elif isinstance(query.heuristic, str) and query.heuristic != "manhattan":
            heuristic = query.heuristic  # Manhattan is the default where it is safe.
    elif method == "jps" and index.jumps.stale_cells and not index.jumps.refresh(query.budget):
        return query.result(method, Status.GAVE_UP)

    workspace = board.borrow_workspace()
    try:
        outfit = outfit_for(method, board, index, workspace, query.goals, heuristic)
        if method == "hierarchy":
            _aim_at_the_nearest(outfit, query)
        result = _run(board, workspace, outfit, method, query)
    finally:
        board.give_back(workspace)
    if is_free_to_choose:
        index.record(result.expanded, result.expanded if result.status is Status.NO_PATH else 0)
    return result


def _aim_at_the_nearest(outfit: Outfit, query: Query) -> None:
    """The hierarchy takes one goal, so of several each is measured first."""
    found = outfit.finder.found

    def length_to(goal: Cell) -> Any:
        found[GOAL] = spot_of(goal)
        begun = not_begun(spot_of(query.start))
        find.typed(outfit.types)(outfit.finder, begun, SLICE, NO_TRACE, _NO_PAPER)
        return found[LENGTH]

    goals = query.goals
    found[GOAL] = spot_of(goals[0] if len(goals) == 1 else min(goals, key=length_to))


def _run(board: Board, workspace: Workspace, outfit: Outfit, method: str, query: Query) -> Result:
    most, trace, paper = SLICE, NO_TRACE, workspace.paper
    is_whole = board.has_whole_steps
    if method == "theta":
        most, is_whole = SIGHTED_SLICE, False
    if query.partial or query.observers:
        most = min(TRACED_SLICE, math.ceil(PARTIAL_PAIRS / len(query.goals)))
        goal_spots = np.array(list(map(spot_of, query.goals)), np.int64)
        trace = np.empty(most, np.int64)
        if method == "jps":
            first_parents = np.zeros(board.costs.size, np.uint32)
            outfit = outfit._replace(finder=outfit.finder._replace(first_parents=first_parents))

    nearest = spot_of(query.start)
    progress = not_begun(nearest)
    expanded = 0
    kernel = find.typed(outfit.types)
    while True:
        allowance = query.budget.allowance(expanded, most)
        progress, count, cost = kernel(outfit.finder, progress, allowance, trace, paper)
        outcome, spot, expanded_now, _, peak = progress
        if len(trace):
            spots, scratch = trace[: expanded_now - expanded], outfit.finder.scratch
            if query.partial:
                nearest = nearest_to_goals(board.quick, scratch, goal_spots, spots, nearest)
            if query.observers:
                report_slice(board, scratch, spots, is_whole, query)
        expanded = expanded_now
        if outcome in _STATUS or allowance == 0:
            break
        if outcome == NEEDS_ROOM:
            outfit = outfit.grown(workspace)

    if query.observers:
        report_details(board, outfit.finder, method, query)
    status = _STATUS.get(outcome, Status.GAVE_UP)
    if outcome != AT_GOAL:
        if not query.partial:
            return query.result(method, status, (), None, expanded, peak)
        cells, cost = read_path(outfit.finder, nearest, paper)
    elif count <= len(paper):
        cells = paper[:count].copy()
    else:
        cells = new_paper(count)
        cost = kernel(outfit.finder, (AT_GOAL, spot, 0, 0, 0), 0, NO_TRACE, cells)[2]
    if cost == math.inf:
        raise too_dear()
    return query.result(method, status, GridPath(cells), as_cost(cost, is_whole), expanded, peak)
