"""A graph whose arcs can be added and removed inside a kernel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.graph.adjacency import NO_NODE, Adjacency

NO_ARC = -1


@record
class DynamicGraph:
    """Each list of arcs is contiguous, and moves to the end of the arrays when it outgrows them.

    There are no loops and no parallel arcs.
    """

    first_arc: NDArray[np.int32]  # For each list.
    degree: NDArray[np.int32]  # For each list.
    capacity: NDArray[np.int32]  # For each list.
    heads: NDArray[np.int32]  # For each arc, the node at its other end.
    costs: NDArray[Any]
    via: NDArray[np.int32]  # For a shortcut, the node that it bypasses. Otherwise `NO_NODE`.
    incoming: int  # What to add to a node's number to get its list of incoming arcs.
    used: int  # Where the unused part of the arc arrays begins.

    @classmethod
    def with_degrees(
        cls, degrees: NDArray[np.int32], cost_type: Any, incoming: int = 0
    ) -> "DynamicGraph":
        """A graph with lists of these lengths, whose heads and costs the caller must fill in."""
        used = int(degrees.sum())
        size = used + used // 4
        via = np.empty(size, np.int32)
        via[:used] = NO_NODE
        first_arc = np.cumsum(degrees, dtype=np.int32) - degrees
        heads, costs = np.empty(size, np.int32), np.empty(size, cost_type)
        return cls(first_arc, degrees, degrees.copy(), heads, costs, via, incoming, used)

    @classmethod
    def of(cls, graph: Adjacency, is_symmetric: bool = False) -> "DynamicGraph":
        """A copy of a graph without its loops, and with only the cheapest of parallel arcs."""
        simple = Adjacency.simple(graph.node_count, graph.tails(), graph.heads, graph.costs)
        sides = [simple] if is_symmetric else [simple, simple.reversed()]
        degrees = np.concatenate([np.diff(side.first_arc) for side in sides])
        copy = cls.with_degrees(degrees, graph.costs.dtype, 0 if is_symmetric else graph.node_count)
        copy.heads[: copy.used] = np.concatenate([side.heads for side in sides])
        copy.costs[: copy.used] = np.concatenate([side.costs for side in sides])
        return copy

    @property
    def node_count(self) -> int:
        return len(self.degree) - self.incoming

    def make_room(self, arcs: int) -> None:
        """Close the gaps between the lists, and grow the arrays if that does not free plenty."""
        _close_gaps(self, np.argsort(self.first_arc, kind="stable"))
        needed = self.used + max(arcs, self.used // 8)
        if needed > len(self.heads):
            for array in (self.heads, self.costs, self.via):
                array.resize(needed + self.used // 8, refcheck=False)

    @inline
    def arcs(self, arc_list: int) -> range:
        first = unsigned(self.first_arc[unsigned(arc_list)])
        return range(first, first + unsigned(self.degree[unsigned(arc_list)]))

    @inline
    def find_arc(self, arc_list: int, head: int) -> int:
        for arc in self.arcs(arc_list):
            if self.heads[unsigned(arc)] == head:
                return arc
        return NO_ARC

    @inline
    def copy_arc(self, source: int, target: int) -> None:
        source, target = unsigned(source), unsigned(target)
        self.heads[target] = self.heads[source]
        self.costs[target] = self.costs[source]
        self.via[target] = self.via[source]

    @inline
    def remove_arc(self, arc_list: int, head: int) -> None:
        arc = self.find_arc(arc_list, head)
        self.degree[arc_list] -= 1
        self.copy_arc(self.first_arc[arc_list] + self.degree[arc_list], arc)

    @inline
    def add_arc(self, arc_list: int, head: int, cost: float, via: int) -> None:
        """Add an arc unless one as cheap is there. It may use `grown_capacity` unused arcs."""
        arc = self.find_arc(arc_list, head)
        if arc == NO_ARC:
            if self.degree[arc_list] == self.capacity[arc_list]:
                self.append_list(arc_list, grown_capacity(self.degree[arc_list]))
            arc = self.first_arc[arc_list] + self.degree[arc_list]
            self.degree[arc_list] += 1
        elif self.costs[arc] <= cost:
            return
        self.heads[arc], self.costs[arc], self.via[arc] = head, cost, via

    @inline
    def append_list(self, arc_list: int, capacity: int) -> None:
        """Move a list to the beginning of the unused arcs."""
        for position in range(self.degree[arc_list]):
            self.copy_arc(self.first_arc[arc_list] + position, self.used + position)
        self.first_arc[arc_list], self.capacity[arc_list] = self.used, capacity
        self.used += capacity


@inline
def grown_capacity(degree: int) -> int:
    return degree + degree // 2 + 2


@kernel
def _close_gaps(graph: DynamicGraph, lists_by_position: Any) -> None:
    graph.used = 0
    for arc_list in lists_by_position:
        graph.append_list(arc_list, graph.degree[arc_list])
