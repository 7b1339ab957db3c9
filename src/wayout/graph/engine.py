"""Sends each job on a graph to its kernels, unless the job calls the user's Python."""

import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from wayout.graph import fields
from wayout.graph.expander import graph_search
from wayout.graph.frontiers import new_frontier
from wayout.graph.methods import BEST_FIRST_METHODS, BIDIRECTIONAL_METHOD, Method
from wayout.graph.names import Nodes, nodes_of, number_of, numbers_of
from wayout.graph.network import Network
from wayout.graph.path import GraphPath
from wayout.graph.queries import run_query
from wayout.graph.workspace import PATH_BUFFER_NODES, Workspace
from wayout.search.algorithms import ASTAR, DIJKSTRA, Algorithm
from wayout.search.batch.chunk import NO_COMPONENTS, Answers, BatchArrays, answer_chunk
from wayout.search.batch.engine import BatchEngine
from wayout.search.batch.threads import Job
from wayout.search.batch.tree import Tree
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.engine import require_heuristic
from wayout.search.query import Query, has_one_start
from wayout.search.result import Result, Status
from wayout.search.shortest_paths import ShortestPathDAG
from wayout.search.tolerances import tie_tolerance

if TYPE_CHECKING:
    from wayout.graph.hierarchy import HierarchySearch

R = TypeVar("R")

MOST_PREPARED_GOALS = 64  # An index runs a query for each goal.
LARGEST_BUFFER_KEPT = 1 << 22  # In nodes.

WORK_PER_UPWARD_SEARCH = 200  # In the expansions of Dijkstra's algorithm that take as long.
NODES_PER_QUERY = 4000  # Setting up empty buckets for this many takes as long as one query.


class GraphEngine(BatchEngine):
    """A graph never changes, so it needs no lock. `prepare` replaces `method` in one step.

    Attributes:
        method: What "auto" uses for one goal.
    """

    def __init__(
        self, network: Network, nodes: Nodes, method: Method = BIDIRECTIONAL_METHOD
    ) -> None:
        self.network, self.nodes, self.method = network, nodes, method
        self.path_type = partial(GraphPath, nodes)
        self._idle: list[Workspace] = []

    @property
    def is_prepared(self) -> bool:
        return self.method is not BIDIRECTIONAL_METHOD

    def prepare(self) -> None:
        if not self.is_prepared:
            from wayout.graph.prepare import prepare

            self.method = prepare(self.network)

    def with_workspace(self, work: Callable[..., R], *args: Any) -> R:
        """Call `work(workspace, *args)`. If that raises, the arrays may be inconsistent, and go."""
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = Workspace(self.network)
        result = work(workspace, *args)
        self._idle.append(workspace)
        return result

    def auto(self, query: Query) -> Result:
        if query.predicate is not None or callable(query.heuristic):
            return super().auto(query)
        # These depend on which nodes are expanded, so the method must be predictable.
        is_watched = query.partial or query.observers or query.budget.max_expanded is not None
        if not is_watched and has_one_start(query):
            if len(query.goals) == 1:
                return self._run(self.method, query, query.goals)
            if self.is_prepared and len(query.goals) <= MOST_PREPARED_GOALS:
                results = [self._run(self.method, query, [goal]) for goal in query.goals]
                return min(reversed(results), key=_merit)
        return self.best_first(ASTAR if self.network.plane.rate else DIJKSTRA, query)

    def best_first(self, algorithm: Algorithm, query: Query) -> Result:
        if query.predicate is not None or (algorithm.uses_heuristic and callable(query.heuristic)):
            return super().best_first(algorithm, query)
        if algorithm in BEST_FIRST_METHODS:
            return self._run(BEST_FIRST_METHODS[algorithm], query, query.goals)
        from wayout.graph.general import SuboptimalMethod

        require_heuristic(algorithm, query)
        return self._run(SuboptimalMethod(algorithm), query, query.goals)

    def bidirectional(self, query: Query) -> Result:
        from wayout.graph.general import run_two_sided

        ends = self._numbers(query.starts), self._numbers(query.goals)
        return self.with_workspace(run_two_sided, self.nodes, query, *ends)

    def _run(self, method: Method, query: Query, goals: Any) -> Result:
        ends = self._numbers(query.starts), self._numbers(goals)
        return self.with_workspace(run_query, self.nodes, method, query, *ends)

    def _numbers(self, ends: Any) -> list[int]:
        return [number_of(self.nodes, end, "node") for end in ends]

    def distances(self, query: DistancesQuery) -> Distances:
        store = fields.dijkstra(self.network, self.nodes, query)
        return fields.GraphDistances(self.nodes, store, query, self.has_whole_costs)

    def level_sizes(self, query: DistancesQuery) -> list[int]:
        return fields.level_sizes(self.network.forward, self.nodes, query)

    def shortest_path_dag(self, query: Query) -> ShortestPathDAG | None:
        if query.predicate is not None:
            return super().shortest_path_dag(query)
        cheapest = self.auto(query)
        if cheapest.status is Status.GAVE_UP:
            raise query.budget.error()
        if cheapest.cost is None:
            return None
        # The field adds in another order, and subnormal costs round by more than the tolerance.
        limit = cheapest.cost * (1 + 2 * tie_tolerance(cheapest.cost)) + sys.float_info.min
        within = DistancesQuery(query.space, [query.start], query.budget, limit)
        store = fields.dijkstra(self.network, self.nodes, within)
        start, *goals = map(self.nodes.index, (query.start, *query.goals))
        return fields.dag_of(self.network, self.nodes, store, start, goals)

    @property
    def has_whole_costs(self) -> bool:
        return self.network.has_whole_costs

    @property
    def size(self) -> int:
        return self.network.node_count

    def new_tree(self, backwards: bool) -> Tree:
        search = graph_search(self.network.arcs(backwards))
        search.frontier = new_frontier(self.network.buckets)
        return Tree(search, np.empty(PATH_BUFFER_NODES, np.int32))

    def matrix_rows(self, row_count: int, targets: NDArray[np.int64]) -> Job[NDArray[Any]] | None:
        """Buckets on the hierarchy, unless the matrix is so narrow that a few trees are quicker."""
        searches = row_count + len(targets)
        is_narrow = min(row_count, len(targets)) * self.size < WORK_PER_UPWARD_SEARCH * searches
        is_tiny = row_count * len(targets) <= searches + self.size // NODES_PER_QUERY
        if self.method.name != "hierarchy" or is_narrow or is_tiny:
            return None
        buckets = self.with_workspace(lambda each: self._hierarchy_search(each).buckets_of(targets))
        return partial(self._rows_from_buckets, buckets, len(targets))

    def _rows_from_buckets(self, buckets: Any, width: int, sources: Any, stop: Any) -> NDArray[Any]:
        return self.with_workspace(
            lambda each: self._hierarchy_search(each).rows_of(sources, buckets, width)
        )

    def _hierarchy_search(self, workspace: Workspace) -> "HierarchySearch":
        return self.method.reusable_search(workspace)  # type: ignore[no-any-return]

    def encode_end(self, space: Any, state: Any, role: str) -> int:
        return number_of(self.nodes, state, role)

    def encode_pairs(self, pairs: Any) -> NDArray[np.int64] | None:
        ends = numbers_of(self.nodes, pairs)
        return ends if ends is not None and ends.shape[1:] == (2,) else None

    def answer(
        self, ends: NDArray[np.int64], keeps_paths: bool, stop: threading.Event | None = None
    ) -> Answers:
        method = self.method

        def answer_all(workspace: Workspace) -> Answers:
            batch = BatchArrays.for_queries(ends, workspace.path_buffer, keeps_paths)
            choice = method.name, method.reusable_search(workspace), NO_COMPONENTS
            answers = answer_chunk(batch, lambda: choice, None, stop)
            if len(batch.path_buffer) <= LARGEST_BUFFER_KEPT:
                workspace.path_buffer = batch.path_buffer
            return answers

        return self.with_workspace(answer_all)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker deals only in numbers, so the caller's nodes need not be picklable."""
        return _numbered_engine, (self.network, self.method if self.is_prepared else None)


def _numbered_engine(network: Network, method: Method | None) -> GraphEngine:
    return GraphEngine(network, nodes_of(range(network.node_count)), method or BIDIRECTIONAL_METHOD)


def _merit(result: Result) -> float:
    """Lower is better. If one goal's search gave up, no other's path is sure to be cheapest."""
    if result.status is Status.GAVE_UP:
        return -1
    return float("inf") if result.cost is None else result.cost
