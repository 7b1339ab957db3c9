"""Greedy, weighted, beam and two-sided search on a graph. A first answer need not import them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.graph.expander import GraphExpander
from wayout.graph.heuristic import StraightLineHeuristic
from wayout.graph.methods import BestFirstMethod
from wayout.graph.names import Nodes, nodes_at
from wayout.graph.path import NO_NODES, GraphPath
from wayout.graph.workspace import Workspace
from wayout.search.kernels.beam import Beam, BeamSearch
from wayout.search.kernels.bidirectional import BalancedHeuristic, Meeting
from wayout.search.kernels.frontiers.stable_heap import StableHeap
from wayout.search.kernels.goals import Goals, NoGoals
from wayout.search.kernels.progress import Progress
from wayout.search.kernels.two_sided import Side, TwoSidedSearch
from wayout.search.kernels.weighted import WeightedSearch
from wayout.search.query import Query, cost_in
from wayout.search.result import Result, Status


class SuboptimalMethod(BestFirstMethod):
    """Greedy search, weighted A* or beam search."""

    def new_search(self, workspace: Workspace, goals: Sequence[int] = (0,)) -> Any:
        network, side, algorithm = workspace.network, workspace.forward, self._algorithm
        heuristic = StraightLineHeuristic.towards(goals, network.plane)
        parts = GraphExpander(network.forward), heuristic, Goals.of(goals)
        if algorithm.width:
            return BeamSearch(
                *parts, side.frontier_of(Beam), side.nodes, Progress(), algorithm.width
            )
        return WeightedSearch(
            *parts, side.frontier_of(StableHeap), side.nodes, Progress(), algorithm.weight
        )

    def reusable_search(self, workspace: Workspace) -> Any:
        """None is kept, since there is no end to the weights and widths that a caller may try."""
        return self.new_search(workspace)


def two_sided_search(
    workspace: Workspace, starts: Sequence[int], goals: Sequence[int]
) -> TwoSidedSearch:
    """What `algorithm="bidirectional"` runs."""
    network, meeting, sides = workspace.network, Meeting(), (workspace.forward, workspace.backward)
    ends = [StraightLineHeuristic.towards(each, network.guiding_plane) for each in (goals, starts)]
    forward, backward = (
        Side(
            GraphExpander(network.arcs(backwards)),
            BalancedHeuristic(ends[backwards], ends[not backwards], 0.0),
            NoGoals(),
            sides[backwards].frontier_of(StableHeap),
            sides[backwards].nodes,
            Progress(),
            sides[not backwards].nodes,
            meeting,
        )
        for backwards in (False, True)
    )
    return TwoSidedSearch(forward, backward, Progress())


def run_two_sided(
    workspace: Workspace, nodes: Nodes, query: Query, starts: Sequence[int], goals: Sequence[int]
) -> Result:
    search, is_whole = two_sided_search(workspace, starts, goals), workspace.network.has_whole_costs

    def report(side: Side, numbers: NDArray[np.int64]) -> None:
        costs = (cost_in(query, cost, is_whole) for cost in side.nodes.costs[numbers].tolist())
        query.report_expanded(zip(nodes_at(nodes, numbers), costs, strict=True))

    search.start(np.array(starts, np.int64), query.initial_costs, np.array(goals, np.int64))
    status = search.run(query.budget, report if query.observers else None)
    counts = search.progress.expanded, search.progress.peak_frontier
    if status is not Status.FOUND:
        return query.result("bidirectional", status, (), None, *counts)
    path, cost = search.path(NO_NODES)
    cost = cost_in(query, cost, is_whole)
    return query.result("bidirectional", status, GraphPath(nodes, path), cost, *counts)
