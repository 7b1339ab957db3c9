"""Node stores: what a search records about each state that it has reached.

A *node* is a state's index in these arrays.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record

# A node's mark has 16 bits: a stamp, a closed bit, and the number of the move that reached it.
MOVE_BITS = 0b11111
START = 30  # The move of a start. An expander may number its own moves from 0 to 29.
UNNUMBERED = 31  # Any move that has no number.
CLOSED = 0b100000
STAMP_STEP = 0b1000000
LAST_STAMP = 0x10000 - STAMP_STEP


@record
class NodeStore:
    """Each node's cost, whether it is closed, and the move that reached it.

    On a grid the move is a direction, which is enough to retrace the path. The arrays are not
    cleared between searches, so a short search takes the same time in a space of any size. Instead
    each search has a higher stamp than the last, and a mark below the stamp means "not reached".
    """

    marks: NDArray[np.uint16]
    costs: NDArray[Any]
    stamp: int

    @classmethod
    def empty(cls, size: int, cost_type: type) -> Self:
        """The arrays take up memory only in the pages that a search touches."""
        return cls(np.zeros(size, np.uint16), np.zeros(size, cost_type), 0)

    def renew_stamps(self) -> None:
        """Between searches, zero the marks if the stamps have run out."""
        if not self.has_stamps():
            self.marks, self.stamp = np.zeros(len(self.marks), np.uint16), 0

    def reached(self) -> NDArray[np.bool_]:
        """For each node, whether the last search reached it."""
        return self.marks >= self.stamp

    @inline
    def has_stamps(self) -> bool:
        return self.stamp < LAST_STAMP

    @inline
    def forget_all(self) -> None:
        """Make every node unreached. It uses up a stamp."""
        self.stamp += STAMP_STEP

    @inline
    def is_reached(self, node: int) -> Any:
        return self.marks[node] >= self.stamp

    @inline
    def is_closed(self, node: int) -> Any:
        """Whether a node that has been reached has also been expanded."""
        return (self.marks[node] & CLOSED) != 0

    @inline
    def is_reached_and_closed(self, node: int) -> Any:
        return self.marks[node] >= self.stamp + CLOSED

    @inline
    def move_into(self, node: int) -> Any:
        return self.marks[node] & MOVE_BITS

    @inline
    def open(self, node: int, cost: float, parent: int, move: int) -> None:
        self.marks[node] = self.stamp | move
        self.costs[node] = cost

    @inline
    def close(self, node: int) -> None:
        self.marks[node] |= CLOSED

    @inline
    def reopen(self, node: int) -> None:
        self.marks[node] = self.stamp | self.move_into(node)

    @inline
    def forget(self, node: int) -> None:
        """Make one node unreached. The way to it can still be retraced."""
        self.marks[node] = self.move_into(node)


@record
class ParentNodeStore(NodeStore):
    """Also keeps each node's parent, for spaces in which a move does not say where it began."""

    parents: NDArray[np.uint32]

    @classmethod
    def empty(cls, size: int, cost_type: type) -> Self:
        nodes = NodeStore.empty(size, cost_type)
        return cls(nodes.marks, nodes.costs, nodes.stamp, np.zeros(size, np.uint32))

    def path_to(self, node: int) -> list[int]:
        """The nodes from a start to this one, which must have been reached."""
        path, parent_of = [node], self.parents.item
        while (parent := parent_of(path[-1])) != path[-1]:  # A start is its own parent.
            path.append(parent)
        return path[::-1]

    @inline
    def open(self, node: int, cost: float, parent: int, move: int) -> None:
        self.marks[node] = self.stamp | move
        self.costs[node] = cost
        self.parents[node] = parent
