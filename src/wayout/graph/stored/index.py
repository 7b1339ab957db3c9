"""A `Graph`'s index, to and from a file's arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.graph import access
from wayout.graph.adjacency import Adjacency
from wayout.graph.ch.hierarchy import ranks_of
from wayout.graph.hierarchy import RankedHierarchy
from wayout.graph.model import Graph
from wayout.graph.stored import Arrays, StoredArrays, require
from wayout.graph.stored.hierarchy import (
    NO_COST,
    has_hierarchy,
    hierarchy_arrays,
    read_hierarchy,
    read_order,
)
from wayout.graph.stored.landmarks import TriangleCheck, landmark_arrays, read_landmarks


def index_arrays(graph: Graph) -> Arrays | None:
    """None if the graph is not prepared."""
    index = access.index_of(graph)
    if isinstance(index, RankedHierarchy):
        return hierarchy_arrays(index.hierarchy, ranks_of(index.order))
    return None if index is None else landmark_arrays(index)


def restore_index(graph: Graph, stored: StoredArrays) -> None:
    arcs = access.arcs_of(graph)
    if has_hierarchy(stored):
        order = read_order(stored, arcs.node_count)
        originals = RankedArcs(arcs, order)
        hierarchy = read_hierarchy(
            stored, originals, len(order), np.float64, access.is_symmetric(graph)
        )
        access.set_index(graph, RankedHierarchy(hierarchy, order))
    else:
        require(arcs.node_count, "a graph with no nodes has no landmarks")
        access.set_index(graph, read_landmarks(stored, GraphArcs(arcs), arcs.node_count))


@record
class RankedArcs:
    """`OriginalArcs`. Each node's arcs must be in the order of their heads."""

    arcs: Adjacency
    order: NDArray[np.int32]

    @inline
    def cost(self, tail: int, head: int) -> Any:
        arcs, tail, head = self.arcs, self.order[unsigned(tail)], self.order[unsigned(head)]
        low, high = arcs.first_arc[unsigned(tail)], arcs.first_arc[unsigned(tail + 1)]
        while low < high:
            middle = unsigned((low + high) >> 1)
            if arcs.heads[middle] == head:
                return arcs.costs[middle]
            low, high = (middle + 1, high) if arcs.heads[middle] < head else (low, middle)
        return float(NO_COST)


@record
class GraphArcs:
    """`MapArcs`."""

    arcs: Adjacency

    @inline
    def all_satisfy(self, check: TriangleCheck, node: int) -> bool:
        arcs, holds = self.arcs, True
        for arc in arcs.arcs(node):
            holds &= check.holds(node, arcs.heads[arc], arcs.costs[arc])
        return holds
