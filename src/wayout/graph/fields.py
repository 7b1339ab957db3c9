"""Searches of a graph that have no goal, and the fields of costs that they leave."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout.graph.adjacency import Adjacency
from wayout.graph.expander import graph_search
from wayout.graph.frontiers import new_frontier
from wayout.graph.names import IntegerNodes, Nodes, nodes_at, number_of
from wayout.graph.network import Network
from wayout.graph.path import NO_NODES, GraphPath
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.kernels.goals import NoGoals
from wayout.search.kernels.nodes import ParentNodeStore
from wayout.search.result import Status, as_cost
from wayout.search.shortest_paths import ShortestPathDAG
from wayout.search.tolerances import is_tie, tie_tolerance


class GraphDistances(Distances):
    """`np.asarray(field)` has the costs in the order of `graph.nodes`, infinite out of reach."""

    def __init__(
        self, nodes: Nodes, store: ParentNodeStore, query: DistancesQuery, is_whole: bool
    ) -> None:
        self._nodes, self._store, self._is_whole = (
            nodes,
            store,
            is_whole and query.has_whole_initial_costs,
        )
        self._graph, self._reverse = query.space, query.reverse

    def __getitem__(self, node: Any) -> float:
        number = number_of(self._nodes, node, "node")
        if not self._store.is_reached(number):
            return math.inf
        return as_cost(self._store.costs.item(number), self._is_whole)

    @cached_property
    def _reached(self) -> NDArray[np.intp]:
        return np.flatnonzero(self._store.reached())

    def __iter__(self) -> Iterator[Any]:
        return iter(nodes_at(self._nodes, self._reached))

    def __len__(self) -> int:
        return len(self._reached)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(np.where(self._store.reached(), self._store.costs, math.inf), dtype)

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        if not isinstance(self._nodes, IntegerNodes):
            return super().arrays()
        return np.asarray(self._nodes)[self._reached], self._store.costs[self._reached]

    def path(self, state: Any) -> GraphPath:
        """A cheapest path from the nearest start to this node; if reversed, the way back."""
        if self[state] == math.inf:
            return GraphPath(self._nodes, NO_NODES)
        numbers = np.array(self._store.path_to(number_of(self._nodes, state, "node")), np.int32)
        return GraphPath(self._nodes, numbers[::-1] if self._reverse else numbers)

    def next_step(self, node: Any) -> Any:
        """In a reversed field, where to go from `node`. None at a start, and out of reach."""
        if not self._reverse:
            raise InputError(
                "next_step leads to the starts, so it needs distances(..., reverse=True)"
            )
        number = number_of(self._nodes, node, "node")
        parent = self._store.parents.item(number)
        return self._nodes[parent] if self._store.is_reached(number) and parent != number else None


def dijkstra(network: Network, nodes: Nodes, query: DistancesQuery) -> ParentNodeStore:
    """Close every node within the query's `max_cost` of its starts, or raise `LimitError`."""
    search = graph_search(network.arcs(query.reverse), goals=NoGoals(query.float_max_cost))
    # Buckets can expand a node twice, which a budget would count, and need every start to cost 0.
    if query.budget.max_expanded is None and query.initial_costs is None:
        search.frontier = new_frontier(network.buckets)
    starts = np.array([nodes.index(start) for start in query.starts], np.int64)
    search.start_from_all(starts, query.initial_costs)
    if search.run(query.budget) is Status.GAVE_UP:
        raise query.budget.error()
    return search.nodes  # type: ignore[no-any-return]


def level_sizes(graph: Adjacency, nodes: Nodes, query: DistancesQuery) -> list[int]:
    with_unit_costs = Adjacency(graph.first_arc, graph.heads, np.ones(len(graph.heads)))
    store = dijkstra(Network(with_unit_costs, True, None), nodes, query)
    return np.bincount(store.costs[store.reached()].astype(np.int64)).tolist()  # type: ignore[no-any-return]


def dag_of(
    network: Network, nodes: Nodes, store: ParentNodeStore, start: int, goals: Sequence[int]
) -> ShortestPathDAG:
    """The cheapest paths, from a search that has closed every node that can be on one."""
    cost_to, backward = np.where(store.reached(), store.costs, math.inf), network.backward
    least = as_cost(cost_to[list(goals)].min(), network.has_whole_costs)
    slack = 1 + tie_tolerance(least)

    def predecessors(node: int) -> Any:
        arcs = slice(*backward.first_arc[node : node + 2])
        parents = backward.heads[arcs]
        return parents[cost_to[parents] + backward.costs[arcs] <= cost_to[node] * slack].tolist()

    tied = [goal for goal in goals if is_tie(as_cost(cost_to[goal], type(least) is int), least)]
    return ShortestPathDAG(least, start, tied, predecessors, nodes.__getitem__)
