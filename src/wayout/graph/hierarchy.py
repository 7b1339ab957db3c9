"""A `Graph`'s contraction hierarchy: building it with `ch/`, and answering queries from it."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.graph.adjacency import NO_NODE, Adjacency
from wayout.graph.ch.contraction import Ordering, contract
from wayout.graph.ch.dynamic_graph import DynamicGraph
from wayout.graph.ch.hierarchy import (
    LARGEST_CORE,
    Hierarchy,
    fill_core_table,
    narrowed,
    pack_hierarchy,
    ranks_of,
)
from wayout.graph.ch.many_to_many import SEARCHES_IN_A_SLICE, fill_buckets, fill_rows
from wayout.graph.ch.query import CHQuery
from wayout.graph.ch.unpacking import NodeWriter, Unpacker
from wayout.graph.methods import Method
from wayout.graph.network import Network
from wayout.graph.small_world import is_small_world
from wayout.graph.workspace import Workspace
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.progress import EXHAUSTED, FOUND, Progress

CORE_ENTRIES_PER_NODE = 3  # The size of the core's table.
ORDERING = Ordering(shortcut_weight=12.0, slack=0.5)

# Past these, the graph has no hierarchy worth finding. Work is counted in arcs looked at, and a
# street network takes from 40 to 2,000 for each of its arcs.
WORK_PER_ARC = 15_000
FIRST_WORK_PER_ARC = 150  # What may be spent with no progress to show for it.
SMALL_WORLD_WORK_PER_ARC = 20  # This is enough for a tree, or nearly one.
FREE_WORK = 1 << 23  # Any graph may take this much more, which is about a tenth of a second.
ARCS_PER_ARC = 12
FEWEST_ARCS = 1 << 12  # A smaller graph is allowed as many shortcuts as one of this size.


class RankedHierarchy(NamedTuple):
    hierarchy: Hierarchy
    order: NDArray[np.int32]  # For each rank, the node's number in the graph.


@record
class HierarchySearch:
    """A `PathSearch`. A query is never long, so it is done in one slice."""

    order: NDArray[np.int32]
    ranks: NDArray[np.int32]
    query: CHQuery
    unpacker: Unpacker
    writer: NodeWriter
    path: NDArray[np.int32]  # As ranks.
    progress: Progress

    def make_room(self) -> bool:
        raise AssertionError("a query's arrays have room for every node")

    def buckets_of(self, targets: NDArray[np.int64]) -> Adjacency:
        return fill_buckets(self.query.backward, self.ranks[targets])

    def rows_of(self, sources: NDArray[np.int64], buckets: Adjacency, width: int) -> NDArray[Any]:
        """Rows of the cost matrix for the `width` targets of the buckets."""
        rows, ranks = np.empty((len(sources), width)), self.ranks[sources]
        for first in range(0, len(rows), SEARCHES_IN_A_SLICE):
            some = slice(first, first + SEARCHES_IN_A_SLICE)
            fill_rows(self.query.forward, buckets, ranks[some], rows[some].ravel())
        return rows

    @inline
    def start(self, start: int, goal: int) -> None:
        self.progress.restart()
        self.progress.state = goal
        self.query.forward.begin_at(self.ranks[unsigned(start)])
        self.query.backward.begin_at(self.ranks[unsigned(goal)])

    @inline
    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        query, progress = self.query, self.progress
        if allowance == 0:
            return
        query.run()
        progress.outcome = EXHAUSTED if query.forward_top == NO_NODE else FOUND
        progress.expanded = query.forward.reached_count + query.backward.reached_count
        progress.peak_frontier = max(query.forward.peak_frontier, query.backward.peak_frontier, 1)
        if progress.outcome == FOUND:
            self.unpacker.unpack(query, self.writer, self.path)

    @inline
    def path_length(self, end: int) -> int:
        return self.writer.length

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> Any:
        if is_wanted:
            for position in range(len(path)):
                path[position] = self.order[unsigned(self.path[position])]
        return self.query.cost


class HierarchyMethod(Method):
    name = "hierarchy"

    def __init__(self, index: RankedHierarchy) -> None:
        self.index = index._replace(hierarchy=narrowed(index.hierarchy))
        self.ranks = ranks_of(index.order)

    def new_search(self, workspace: Workspace) -> HierarchySearch:
        hierarchy, order = self.index
        return HierarchySearch(
            order,
            self.ranks,
            CHQuery.over(hierarchy, ZeroHeuristic(), ZeroHeuristic()),
            Unpacker.over(hierarchy),
            NodeWriter.for_nodes(len(order)),
            np.empty(len(order), np.int32),
            Progress(),
        )


def build_hierarchy(network: Network) -> RankedHierarchy | None:
    """The hierarchy, or None if the graph turns out not to have one."""
    nodes, arcs = network.node_count, len(network.forward.heads)
    core_size = min(nodes, math.isqrt(CORE_ENTRIES_PER_NODE * nodes), LARGEST_CORE)

    def is_on_course(work: int, nodes_left: int) -> bool:
        """Each halving of the nodes takes more work than the last, so the total is quadratic."""
        halvings_done = math.log(nodes / nodes_left) / math.log(nodes / core_size)
        return work <= FREE_WORK + arcs * (FIRST_WORK_PER_ARC + WORK_PER_ARC * halvings_done**2)

    is_hopeless = arcs > FEWEST_ARCS and is_small_world(network.forward)
    most_work = FREE_WORK + arcs * SMALL_WORLD_WORK_PER_ARC if is_hopeless else math.inf
    most_arcs = ARCS_PER_ARC * max(arcs, FEWEST_ARCS)
    graph = DynamicGraph.of(network.forward, network.is_symmetric)
    order = contract(graph, None, core_size, most_work, most_arcs, ORDERING, is_on_course)
    if order is None:
        return None
    hierarchy = pack_hierarchy(graph, order, core_size)
    del graph
    fill_core_table(hierarchy)
    return RankedHierarchy(hierarchy, order.astype(np.int32))
