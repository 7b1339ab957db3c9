"""A contraction hierarchy over the subgoal graph (Uras and Koenig, 2018), with a table on top.

The most important nodes, the *core*, are not contracted. The lengths between all of them are worked
out once, which spares both the build and the search their slowest part.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.grid.board import Board
from wayout.grid.index.contraction import FAR, contract
from wayout.grid.index.graph import Graph
from wayout.grid.index.subgoals import NONE, Sights, degrees
from wayout.grid.kernels.terrain import col_of, row_of
from wayout.search.frontiers import Heap

# In bytes: the core's table takes what a cell's share leaves after its sights and the arcs.
CELL_SHARE = 64
ARC_BYTES = 22
ENTRY_BYTES = 10
LEAST_TABLE_SHARE, MOST_TABLE_SHARE = 5, 40
LARGEST_CORE = 2048

# Past these, for each cell, the graph is too dense for a hierarchy to pay.
ARCS_PER_CELL = 3.25
WORK_PER_CELL = 8000
FEWEST_CELLS = 1 << 14  # A smaller grid is allowed as much as one of this size.
MOST_ARCS = 1 << 29

ROWS_IN_A_SLICE = 64
NODES_IN_A_SLICE = 1 << 16

LEG = -(1 << 30)  # With any leg's rows added, it is still no arc's number.


class Hierarchy(NamedTuple):
    """Nodes are numbered from the bottom up, so the core's come last.

    A shortcut's two *halves* are the arcs to its ends from the node that it passes: first the one
    to the shortcut's owner. An arc that is one leg has `LEG` plus its rows, and its columns.
    """

    sights: Sights
    first: NDArray[Any]  # Where each node's arcs begin, and then where the last one's end.
    to: NDArray[Any]
    length: NDArray[Any]
    halves: NDArray[Any]
    first_core: int
    core_length: NDArray[Any]  # Between any two of the core.
    core_before: NDArray[Any]  # On the way from one to another, the last before the other.

    @inline
    def arcs(self, node: int) -> range:
        return range(unsigned(self.first[unsigned(node)]), unsigned(self.first[unsigned(node) + 1]))

    @inline
    def find(self, node: int, other: int) -> int:
        arc = unsigned(self.first[unsigned(node)])
        while self.to[arc] != other:
            arc += 1
        return arc

    @inline
    def across(self, begin: int, end: int) -> Any:
        return self.core_length[unsigned(begin - self.first_core), unsigned(end - self.first_core)]

    @inline
    def before(self, begin: int, end: int) -> Any:
        return self.first_core + self.core_before[begin - self.first_core, end - self.first_core]


def build_hierarchy(board: Board) -> Hierarchy | None:
    """The hierarchy of a plain board, or None if its subgoals see too many of each other."""
    cells = max(board.costs.size, FEWEST_CELLS)
    most_arcs = min(int(ARCS_PER_CELL * cells), MOST_ARCS)
    sights = Sights.of(board)
    counts = degrees(sights, most_arcs)
    if counts is None:
        return None
    nodes = len(counts)
    share = CELL_SHARE - ARC_BYTES * counts.sum() / board.costs.size
    table_bytes = min(max(share, LEAST_TABLE_SHARE), MOST_TABLE_SHARE) * board.costs.size
    core = min(nodes, math.isqrt(int(table_bytes) // ENTRY_BYTES), LARGEST_CORE)
    graph = Graph.of(sights, counts)
    order = contract(graph, sights, core, WORK_PER_CELL * cells, 3 * most_arcs)
    if order is None:
        return None

    numbers = np.empty(nodes, np.int32)
    numbers[order] = np.arange(nodes)
    sights.node_at[sights.node_at != NONE] = numbers
    starts = np.concatenate([[0], np.cumsum(graph.degree[order])]).astype(np.int32)
    hierarchy = Hierarchy(
        sights._replace(spots=sights.spots[order]),
        first=starts,
        to=np.empty(starts[-1], np.int32),
        length=np.empty(starts[-1], np.int64),
        halves=np.empty((starts[-1], 2), np.int32),
        first_core=nodes - core,
        core_length=np.empty((core, core), np.int64),
        core_before=np.empty((core, core), np.uint16),
    )
    for first in range(0, nodes, NODES_IN_A_SLICE):
        _pack(graph, order, numbers, hierarchy, first, min(first + NODES_IN_A_SLICE, nodes))
    del graph  # Before the table's pages are touched.
    frontier = Heap.empty(room=int(starts[-1] - starts[nodes - core]))
    for first in range(0, core, ROWS_IN_A_SLICE):
        _tabulate(hierarchy, frontier, first, min(first + ROWS_IN_A_SLICE, core))
    return hierarchy


@kernel
def _pack(
    graph: Graph,
    order: NDArray[Any],
    numbers: NDArray[Any],
    hierarchy: Hierarchy,
    first: int,
    end: int,
) -> None:
    """Copy these nodes' arcs. `order` lists the graph's nodes, and `numbers` has their places."""
    spots, halves = hierarchy.sights.spots, hierarchy.halves
    for node in range(first, end):
        arc = hierarchy.first[node]
        for old in graph.arcs(order[node]):
            other = numbers[graph.to[old]]
            hierarchy.to[arc], hierarchy.length[arc] = other, graph.length[old]
            if graph.via[old] == NONE:
                halves[arc, 0] = LEG + row_of(spots[other]) - row_of(spots[node])
                halves[arc, 1] = col_of(spots[other]) - col_of(spots[node])
            else:
                via = numbers[graph.via[old]]
                halves[arc, 0] = hierarchy.find(via, node)
                halves[arc, 1] = hierarchy.find(via, other)
            arc += 1


@kernel
def _tabulate(hierarchy: Hierarchy, frontier: Heap, first: int, end: int) -> None:
    """Dijkstra's algorithm from each of these nodes of the core, counted from its first."""
    length_to, before = hierarchy.core_length, hierarchy.core_before
    for source in range(first, end):
        for other in range(len(length_to)):
            length_to[source, other] = 0 if other == source else FAR
        frontier.clear(0.0)
        frontier.push(source, 0.0)
        while not frontier.is_empty():
            here = unsigned(frontier.pop())
            length_here = length_to[source, here]
            if frontier.last_priority() > float(length_here):
                continue
            for arc in hierarchy.arcs(hierarchy.first_core + here):
                there = unsigned(hierarchy.to[unsigned(arc)] - hierarchy.first_core)
                length = length_here + hierarchy.length[unsigned(arc)]
                if length < length_to[unsigned(source), there]:
                    length_to[source, there], before[source, there] = length, here
                    frontier.push(there, float(length))
