"""Path unpacking: replaces each shortcut by its two halves until only original arcs are left."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, prefetch, record, unlikely, unsigned
from wayout.graph.ch.hierarchy import Hierarchy
from wayout.graph.ch.query import CHQuery


@record
class Unpacker:
    """It hands each original arc of a path to a *writer*, which has two inlined methods.

    `writer.begin(path, node)` is given the path's first node. `writer.follow(path, first, second,
    is_downward)` is given an arc's two numbers from `Hierarchy.halves`, and whether the path goes
    towards the arc's owner.
    """

    hierarchy: Hierarchy
    nodes: NDArray[np.int32]
    stack: NDArray[np.int32]

    @classmethod
    def over(cls, hierarchy: Hierarchy) -> "Unpacker":
        nodes = hierarchy.node_count  # With zero costs, both upward searches can pass one node.
        return cls(hierarchy, np.empty(2 * nodes, np.int32), np.empty(nodes, np.int32))

    @inline
    def unpack(self, query: CHQuery, writer: Any, path: NDArray[Any]) -> None:
        upward, count = self.hierarchy.upward, query.list_nodes(self.nodes)
        writer.begin(path, self.nodes[count - 1])
        for position in range(count - 1, 0, -1):
            tail, head = self.nodes[position], self.nodes[position - 1]
            owner = tail if tail < head else head + self.hierarchy.incoming
            arc = upward.find_arc(owner, max(tail, head))
            self.unpack_arc(arc if tail < head else ~arc, writer, path)

    @inline
    def unpack_arc(self, arc: int, writer: Any, path: NDArray[Any]) -> None:
        """An arc that is followed downwards, towards its owner, is written `~arc`."""
        halves, stack, height = self.hierarchy.halves, self.stack, 0
        while True:
            is_downward = arc < 0
            number = unsigned(~arc if is_downward else arc)
            first, second = halves[number, 0], halves[number, 1]
            if first >= 0:  # Go down to the bypassed node now, and up from it afterwards.
                arc, stack[unsigned(height)] = (~second, first) if is_downward else (~first, second)
                prefetch(halves, 2 * (first if is_downward else second))
                height += 1
                continue
            writer.follow(path, first, second, is_downward)
            if height == 0:
                return
            height -= 1
            arc = stack[unsigned(height)]


@record
class NodeWriter:
    """Writes a path as its nodes, into an array that has room for every node once.

    Where arcs cost nothing, shortcuts can unpack into a walk that returns to a node. The writer
    erases each such cycle.
    """

    positions: NDArray[np.int32]  # Where each node was last written, in this path or another.
    length: int = 0

    @classmethod
    def for_nodes(cls, count: int) -> "NodeWriter":
        return cls(np.zeros(count, np.int32))

    @inline
    def begin(self, path: NDArray[Any], node: int) -> None:
        path[0], self.positions[node], self.length = node, 0, 1

    @inline
    def follow(self, path: NDArray[Any], first: int, second: int, is_downward: bool) -> None:
        node = unsigned(~first if is_downward else second)
        position = unsigned(self.positions[node])
        if unlikely(path[position] == node and position < self.length):
            self.length = position
        path[unsigned(self.length)], self.positions[node] = node, self.length
        self.length += 1
