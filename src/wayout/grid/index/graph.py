"""An undirected graph whose edges can come and go inside a kernel."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.grid.index.subgoals import NONE, SLICE, Sights, leg_length


class Graph(NamedTuple):
    """An edge is an arc at each end. A node's arcs lie side by side, and move when they outgrow."""

    first: NDArray[Any]  # For each node: where its arcs begin,
    degree: NDArray[Any]  # how many it has,
    room: NDArray[Any]  # and how many it has room for.
    to: NDArray[Any]  # For each arc: the node at its other end,
    length: NDArray[Any]
    via: NDArray[Any]  # and the node that it is a shortcut past, or `NONE`.
    used: NDArray[Any]  # One item: where the unused arcs begin.

    @classmethod
    def of(cls, sights: Sights, degrees: NDArray[np.int32]) -> "Graph":
        """The subgoal graph."""
        used = int(degrees.sum())
        room = used + used // 4
        graph = cls(
            first=np.cumsum(degrees, dtype=np.int32) - degrees,
            degree=degrees,
            room=degrees.copy(),
            to=np.empty(room, np.int32),
            length=np.empty(room, np.int64),
            via=np.empty(room, np.int32),
            used=np.array([used], np.int64),
        )
        for first in range(0, len(degrees), SLICE):
            _connect(graph, sights, first, min(first + SLICE, len(degrees)))
        return graph

    def make_room(self, arcs: int) -> None:
        """Close the gaps that arcs have left, and grow if that does not free plenty."""
        _close_gaps(self, np.argsort(self.first, kind="stable"))
        needed = self.used[0] + max(arcs, self.used[0] // 8)
        if needed > len(self.to):
            for array in (self.to, self.length, self.via):
                array.resize(needed + self.used[0] // 8, refcheck=False)

    @inline
    def arcs(self, node: int) -> range:
        first = unsigned(self.first[unsigned(node)])
        return range(first, first + unsigned(self.degree[unsigned(node)]))

    @inline
    def find(self, node: int, other: int) -> int:
        """The arc from `node` to `other`, or `NONE`."""
        for arc in self.arcs(node):
            if self.to[unsigned(arc)] == other:
                return arc
        return NONE

    @inline
    def copy_arc(self, source: int, target: int) -> None:
        source, target = unsigned(source), unsigned(target)
        self.to[target] = self.to[source]
        self.length[target] = self.length[source]
        self.via[target] = self.via[source]

    @inline
    def remove(self, node: int, other: int) -> None:
        arc = self.find(node, other)
        self.degree[node] -= 1
        self.copy_arc(self.first[node] + self.degree[node], arc)

    @inline
    def join(self, node: int, other: int, length: int, via: int) -> None:
        """Add an arc, unless one as short is there. It may use up `room_for` of the spare arcs."""
        arc = self.find(node, other)
        if arc == NONE:
            if self.degree[node] == self.room[node]:
                self.move(node, self.used[0], room_for(self.degree[node]))
                self.used[0] += self.room[node]
            arc = self.first[node] + self.degree[node]
            self.degree[node] += 1
        elif self.length[arc] <= length:
            return
        self.to[arc], self.length[arc], self.via[arc] = other, length, via

    @inline
    def move(self, node: int, first: int, room: int) -> None:
        for place in range(self.degree[node]):
            self.copy_arc(self.first[node] + place, first + place)
        self.first[node], self.room[node] = first, room


@inline
def room_for(degree: int) -> int:
    return degree + degree // 2 + 2


@kernel
def _connect(graph: Graph, sights: Sights, first: int, end: int) -> None:
    for node in range(first, end):
        spot = sights.spots[node]
        sights.look_round(sights.cell_at(spot), graph.to[graph.first[node] :])
        for arc in graph.arcs(node):
            graph.length[arc] = leg_length(spot, sights.spots[graph.to[arc]], sights.has_diagonals)
            graph.via[arc] = NONE


@kernel
def _close_gaps(graph: Graph, by_place: NDArray[Any]) -> None:
    graph.used[0] = 0
    for node in by_place:
        graph.move(node, graph.used[0], graph.degree[node])
        graph.used[0] += graph.degree[node]
