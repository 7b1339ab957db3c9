"""Runs one query on a graph by a given method, and reads its path."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.graph.methods import BestFirstMethod, Method
from wayout.graph.names import Nodes, nodes_at
from wayout.graph.path import NO_NODES, GraphPath
from wayout.graph.workspace import Workspace
from wayout.search.kernels.paths import SAME_GOALS, SearchTree, find_path, run_search
from wayout.search.kernels.progress import NOT_STARTED
from wayout.search.kernels.slices import SLICE, TRACED_SLICE, final_status, run_in_slices
from wayout.search.plain import nearness_for
from wayout.search.query import Query, cost_in, has_one_start, initial_cost_of
from wayout.search.result import Result, Status


def run_query(
    workspace: Workspace,
    nodes: Nodes,
    method: Method,
    query: Query,
    starts: Sequence[int],
    goals: Sequence[int],
) -> Result:
    """Several starts or goals, observers and partial searches need a `BestFirstMethod`."""
    is_traced = query.partial or query.observers
    if len(goals) == 1 and not is_traced and has_one_start(query):
        search, goal = method.reusable_search(workspace), goals[0]
    else:
        assert isinstance(method, BestFirstMethod)
        search, goal = method.new_search(workspace, goals), SAME_GOALS
    progress, is_whole = search.progress, workspace.network.has_whole_costs
    progress.outcome, progress.expanded = NOT_STARTED, 0
    if not has_one_start(query):
        search.start_from_all(np.array(starts, np.int64), query.initial_costs, is_guided=True)
    if is_traced:
        status, path, cost = _run_traced(search, nodes, is_whole, query, starts[0])
    else:
        buffer = workspace.path_buffer
        status, path, cost = run_search(search, starts[0], goal, buffer, query.budget, SLICE)
    counts = progress.expanded, progress.peak_frontier
    status = final_status(search, status, query.budget)
    if path is None:
        return query.result(method.name, status, (), None, *counts)
    cost = cost_in(query, cost, is_whole)
    return query.result(method.name, status, GraphPath(nodes, path), cost, *counts)


def _run_traced(
    search: Any, nodes: Nodes, is_whole: bool, query: Query, start: int
) -> tuple[Status, NDArray[np.int32] | None, float]:
    """For observers and partial searches, which need to see each expanded node."""
    trace, progress = np.empty(TRACED_SLICE, np.int64), search.progress
    nearness = nearness_for(query) if query.partial else None
    first = query.starts[0]
    nearest = nearness(first) if nearness else 0, initial_cost_of(query, first), start

    def advance(allowance: int) -> None:
        nonlocal nearest
        before = progress.expanded
        find_path(search, start, SAME_GOALS, allowance, trace, NO_NODES)
        numbers = trace[: progress.expanded - before]
        states = nodes_at(nodes, numbers)
        costs = [cost_in(query, cost, is_whole) for cost in search.nodes.costs[numbers].tolist()]
        if nearness:
            nearest = min(
                [nearest, *zip(map(nearness, states), costs, numbers.tolist(), strict=True)]
            )
        if query.observers:
            query.report_expanded(zip(states, costs, strict=True))

    status = run_in_slices(advance, search.make_room, progress, query.budget, TRACED_SLICE)
    if status is not Status.FOUND and not query.partial:
        return status, None, 0.0
    end = progress.state if status is Status.FOUND else nearest[2]
    return status, *SearchTree(search.expander, search.nodes).path_to(end, NO_NODES)
