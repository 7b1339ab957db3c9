"""The finished hierarchy: the upward arcs, and a table of costs between the highest nodes.

The highest nodes, the *core*, are not contracted. The costs between all pairs of them are stored,
as in transit node routing (Bast, Funke, Sanders and Schultes, 2007). That saves the slowest part of
both the preprocessing and the query.
"""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.graph.adjacency import NO_NODE, Adjacency, infinity_for
from wayout.graph.ch.dynamic_graph import DynamicGraph
from wayout.graph.expander import GraphExpander, graph_search
from wayout.search.kernels.best_first import NO_TRACE, BestFirstSearch, best_first
from wayout.search.kernels.nodes import UNNUMBERED

LARGEST_CORE = 2048
CORE_ENTRY_BYTES = 10

_NODES_IN_A_SLICE = 1 << 16
_ROWS_IN_A_SLICE = 64


@record
class Hierarchy:
    """Nodes are renumbered by rank, so every arc leads to a higher number or stays in the core.

    An arc belongs to the lower of its two ends. A shortcut's two *halves* are arcs of the node that
    it bypasses: first the one that joins that node to the shortcut's owner. For an original arc the
    two numbers are `~owner` and the other end. A client may replace them with its own, so long as
    the first stays negative.
    """

    upward: Adjacency  # It has a row for each list of arcs.
    halves: NDArray[np.int32]
    incoming: int  # What to add to a node's number to get its list of incoming arcs.
    infinity: Any
    first_core: int
    core_costs: NDArray[Any]  # From any node of the core to any other.
    core_parents: NDArray[np.uint16]  # On the path from one to another, the node before the last.

    @property
    def node_count(self) -> int:
        return self.upward.node_count - self.incoming

    @inline
    def core_cost(self, one: int, other: int, backwards: bool) -> Any:
        """The cost from `one` to `other`, or if `backwards`, from `other` to `one`."""
        if backwards and self.incoming:
            one, other = other, one
        return self.core_costs[unsigned(one - self.first_core), unsigned(other - self.first_core)]

    @inline
    def core_parent(self, start: int, end: int) -> Any:
        return self.first_core + self.core_parents[start - self.first_core, end - self.first_core]


@record
class CoreExpander(GraphExpander):
    """The core is dense, so most arcs improve on nothing, and one comparison rejects those.

    That needs every node's cost to be infinity when a search begins.
    """

    @inline
    def expand(self, search: BestFirstSearch, state: int, node: int) -> None:
        graph, costs, cost_here = self.graph, search.nodes.costs, search.nodes.costs[node]
        for arc in graph.arcs(node):
            head, cost = (
                unsigned(graph.heads[unsigned(arc)]),
                cost_here + graph.costs[unsigned(arc)],
            )
            if cost < costs[head]:
                search.relax(node, head, head, cost, UNNUMBERED)


def pack_hierarchy(graph: DynamicGraph, order: NDArray[np.intp], core_size: int) -> Hierarchy:
    """The hierarchy of a contracted graph. `fill_core_table` must be called on it next."""
    nodes, ranks = graph.node_count, ranks_of(order)
    lists = np.concatenate([order, order + nodes]) if graph.incoming else order
    first_arc = np.concatenate([[0], np.cumsum(graph.degree[lists])]).astype(np.int32)
    arcs = first_arc[-1]
    hierarchy = Hierarchy(
        Adjacency(first_arc, np.empty(arcs, np.int32), np.empty(arcs, graph.costs.dtype)),
        halves=np.empty((arcs, 2), np.int32),
        incoming=graph.incoming,
        infinity=infinity_for(graph.costs),
        first_core=nodes - core_size,
        core_costs=np.empty((core_size, core_size), graph.costs.dtype),
        core_parents=np.empty((core_size, core_size), np.uint16),
    )
    for first in range(0, nodes, _NODES_IN_A_SLICE):
        _copy_arcs(graph, order, ranks, hierarchy, first, min(first + _NODES_IN_A_SLICE, nodes))
    return hierarchy


def ranks_of(order: NDArray[Any]) -> NDArray[np.int32]:
    """For each node of the original graph, its number in the hierarchy."""
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return ranks


def fill_core_table(hierarchy: Hierarchy) -> None:
    """Run Dijkstra's algorithm from each node of the core.

    This is a separate step so that the dynamic graph can be freed before the table takes memory.
    """
    upward, first_core = hierarchy.upward, hierarchy.first_core
    first_arc = upward.first_arc[first_core : hierarchy.node_count + 1]
    arcs = slice(first_arc[0], first_arc[-1])
    core = Adjacency(first_arc - first_arc[0], upward.heads[arcs] - first_core, upward.costs[arcs])
    search = graph_search(core)
    search.expander = CoreExpander(core)
    while not search.frontier.has_room(len(core.heads) + 1):  # No arc is relaxed twice.
        search.frontier.grow()
    for first in range(0, core.node_count, _ROWS_IN_A_SLICE):
        search.nodes = type(search.nodes).empty(core.node_count, core.costs.dtype.type)
        _fill_rows(
            hierarchy, search, NO_TRACE, first, min(first + _ROWS_IN_A_SLICE, core.node_count)
        )


def narrowed(hierarchy: Hierarchy) -> Hierarchy:
    """The same with its costs in 32-bit floats, if that changes none. Queries still add in 64."""
    upward, wide = hierarchy.upward, (hierarchy.upward.costs, hierarchy.core_costs)
    with np.errstate(over="ignore", under="ignore"):
        costs, core_costs = narrow = [array.astype(np.float32) for array in wide]
    if upward.costs.dtype.kind != "f" or not all(map(np.array_equal, narrow, wide)):
        return hierarchy
    upward = Adjacency(upward.first_arc, upward.heads, costs)
    return dataclasses.replace(hierarchy, upward=upward, core_costs=core_costs)


@kernel
def _copy_arcs(
    graph: DynamicGraph,
    order: NDArray[Any],
    ranks: NDArray[Any],
    hierarchy: Hierarchy,
    first: int,
    end: int,
) -> None:
    """Copy the arcs of a range of ranks. A shortcut's halves rank lower, so they are in place."""
    upward, halves, incoming = hierarchy.upward, hierarchy.halves, hierarchy.incoming
    for node in range(first, end):
        for side in range(2 if incoming else 1):
            arc = upward.first_arc[node + side * incoming]
            for old in graph.arcs(order[node] + side * incoming):
                head = ranks[graph.heads[old]]
                upward.heads[arc], upward.costs[arc] = head, graph.costs[old]
                if graph.via[old] == NO_NODE:
                    halves[arc, 0], halves[arc, 1] = ~node, head
                else:
                    via = ranks[graph.via[old]]
                    halves[arc, 0] = upward.find_arc(via + (1 - side) * incoming, node)
                    halves[arc, 1] = upward.find_arc(via + side * incoming, head)
                arc += 1


@kernel(steps=lambda hierarchy, first, end: 10 * (end - first) * len(hierarchy.core_costs))
def _fill_rows(
    hierarchy: Hierarchy, search: BestFirstSearch, no_trace: NDArray[Any], first: int, end: int
) -> None:
    nodes, core_size = search.nodes, len(hierarchy.core_costs)
    for start in range(first, end):
        for node in range(core_size):
            nodes.costs[node] = hierarchy.infinity
        search.start_from(start)
        best_first(search, core_size, no_trace)
        for node in range(core_size):
            hierarchy.core_costs[start, node] = nodes.costs[node]
            hierarchy.core_parents[start, node] = nodes.parents[node]
