"""The graph that agents move on. Grids and graphs both become one, and so share every kernel."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.graph.adjacency import Adjacency
from wayout.graph.components import flatten, union_pairs

NOBODY = -1  # In place of an agent.
NOWHERE = -1  # In place of a vertex.
WAIT = -1  # In place of an arc.

NO_CROSSINGS = np.zeros(0, np.int32)


@record
class Roadmap:
    """Numbered vertices, and the arcs along which an agent can move in one step.

    Two moves collide halfway if they have the same midpoint, as two crossing diagonals do.
    """

    forward: Adjacency  # Its costs are scaled, so that none is above 1.
    backward: Adjacency
    tails: NDArray[np.int32]  # For each forward arc, the vertex that it leaves.
    next_crossing: NDArray[np.int32]  # Joins the arcs of each midpoint in a ring. It may be empty.
    is_symmetric: bool  # Whether each arc has an opposite, of any cost.
    is_weighted: bool  # Whether the costs differ.

    @classmethod
    def of(cls, arcs: Adjacency, next_crossing: NDArray[np.int32], is_symmetric: bool) -> "Roadmap":
        """`is_symmetric` may be false if that is not known."""
        most = arcs.costs.max(initial=0)
        is_weighted = bool((arcs.costs != most).any())
        costs = arcs.costs / most if is_weighted else np.ones(len(arcs.heads))
        forward = Adjacency(arcs.first_arc.copy(), arcs.heads.copy(), costs)
        backward = copy.copy(forward) if is_symmetric and not is_weighted else forward.reversed()
        if not is_symmetric:
            is_symmetric = np.array_equal(forward.first_arc, backward.first_arc) and np.array_equal(
                forward.heads, backward.heads
            )
        return cls(forward, backward, forward.tails(), next_crossing, is_symmetric, is_weighted)

    def nbytes(self) -> int:
        return 32 * len(self.tails) + 48 * self.forward.node_count  # With the planners' scratch.

    def most_choices(self) -> int:
        """The most moves that an agent has anywhere, waiting included."""
        return int(np.diff(self.forward.first_arc).max(initial=0)) + 1

    def components(self) -> NDArray[np.int32]:
        """A label for each vertex. No path joins two vertices whose labels differ."""
        labels = np.arange(self.forward.node_count, dtype=np.int32)
        union_pairs(labels, np.stack([self.tails, self.forward.heads], 1))
        flatten(labels, 0, len(labels))
        return labels

    @inline
    def degree(self, vertex: int) -> Any:
        first_arc = self.forward.first_arc
        return first_arc[unsigned(vertex + 1)] - first_arc[unsigned(vertex)]

    @inline
    def head(self, arc: int) -> int:
        return unsigned(self.forward.heads[unsigned(arc)])

    @inline
    def arc_between(self, tail: int, head: int) -> int:
        """`WAIT` if there is none."""
        for arc in self.forward.arcs(tail):
            if self.head(arc) == head:
                return arc
        return WAIT

    @inline
    def rival_of(self, arc: int) -> int:
        """The next arc with the same midpoint. If there is no other, it is the arc itself."""
        return unsigned(self.next_crossing[unsigned(arc)]) if len(self.next_crossing) else arc

    @inline
    def collide(self, tail: int, head: int, other_tail: int, other_head: int) -> bool:
        """Whether two moves swap places or cross."""
        if tail == head or other_tail == other_head:
            return False
        if len(self.next_crossing):
            arc = self.arc_between(tail, head)
            rival = self.rival_of(arc)
            while rival != arc:
                if self.tails[rival] == other_tail and self.head(rival) == other_head:
                    return True
                rival = self.rival_of(rival)
        return tail == other_head and head == other_tail


def rings_of(midpoints: NDArray[np.int64]) -> NDArray[np.int32]:
    """`Roadmap.next_crossing`, from a number for each arc's midpoint."""
    order = np.argsort(midpoints, kind="stable")
    firsts = np.flatnonzero(np.diff(midpoints[order], prepend=midpoints.min(initial=0) - 1))
    following = np.roll(order, -1)
    following[np.append(firsts, len(order))[1:] - 1] = order[firsts]
    rings = np.empty(len(order), np.int32)
    rings[order] = following
    return rings
