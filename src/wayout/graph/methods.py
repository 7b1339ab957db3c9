"""A *method* is one way to answer a query on a graph. It puts together the record for a kernel."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from wayout.graph.bidirectional import GraphBidirectionalSearch, MeetingExpander
from wayout.graph.expander import GraphExpander
from wayout.graph.heuristic import NO_PLANE, StraightLineHeuristic
from wayout.graph.workspace import Workspace
from wayout.search.algorithms import ASTAR, BFS, DFS, DIJKSTRA, Algorithm, Order
from wayout.search.kernels.best_first import BestFirstSearch
from wayout.search.kernels.bidirectional import BalancedHeuristic, Meeting
from wayout.search.kernels.goals import Goals, NoGoals
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.paths import BestFirstPathSearch
from wayout.search.kernels.progress import Progress


class Method(ABC):
    name: str  # As `Result.algorithm` gives it.

    @abstractmethod
    def new_search(self, workspace: Workspace) -> Any:
        """A `PathSearch` for any one goal."""

    def reusable_search(self, workspace: Workspace) -> Any:
        """The same, built only once for each workspace."""
        search = workspace.searches.get(self)
        if search is None:
            search = workspace.searches[self] = self.new_search(workspace)
        return search


class BestFirstMethod(Method):
    """BFS, DFS, Dijkstra's algorithm or A*. Only these can also take several goals."""

    def __init__(self, algorithm: Algorithm) -> None:
        self.name, self._algorithm = algorithm.name, algorithm

    def new_search(self, workspace: Workspace, goals: Sequence[int] = (0,)) -> Any:
        network, side, order = workspace.network, workspace.forward, self._algorithm.order
        heuristic: Any = ZeroHeuristic()
        frontier = side.frontier(None)
        if order is Order.CHEAPEST:
            plane = network.plane if self._algorithm.uses_heuristic else NO_PLANE
            heuristic = StraightLineHeuristic.towards(goals, plane)
        else:
            frontier = side.stack if order is Order.NEWEST else side.queue
        expander = GraphExpander(network.forward)
        return BestFirstPathSearch(
            expander, heuristic, Goals.of(goals), frontier, side.nodes, Progress()
        )


class BidirectionalMethod(Method):
    name = "bidirectional"

    def new_search(self, workspace: Workspace) -> Any:
        return bidirectional_search(workspace, ZeroHeuristic())


def bidirectional_search(workspace: Workspace, to_goal: Any) -> GraphBidirectionalSearch:
    """The forward side skips each node that, by `to_goal`, cannot be on a cheaper path."""
    network, meeting, sides = workspace.network, Meeting(), (workspace.forward, workspace.backward)
    ends = [StraightLineHeuristic.towards((), network.guiding_plane) for _ in sides]

    def search(backwards: bool, to_other_end: Any) -> BestFirstSearch:
        side, other = sides[backwards], sides[not backwards]
        return BestFirstSearch(
            MeetingExpander(network.arcs(backwards), other.nodes, meeting, to_other_end),
            BalancedHeuristic(ends[backwards], ends[not backwards], 0.0),
            NoGoals(),
            side.frontier(network.guided_buckets),
            side.nodes,
            Progress(),
        )

    forward, backward = search(False, to_goal), search(True, ZeroHeuristic())
    return GraphBidirectionalSearch(forward, backward, meeting, Progress())


BEST_FIRST_METHODS = {each: BestFirstMethod(each) for each in (BFS, DFS, DIJKSTRA, ASTAR)}
BIDIRECTIONAL_METHOD = BidirectionalMethod()
