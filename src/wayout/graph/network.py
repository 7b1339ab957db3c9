"""A graph's arrays, in the forms that kernels take."""

import copy
import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError
from wayout.graph.adjacency import Adjacency
from wayout.graph.edges import EdgeList, edge_in_words
from wayout.graph.frontiers import Buckets, buckets_for, reopening_is_exact
from wayout.graph.heuristic import NO_PLANE, Plane

MOST_ARCS = 1 << 29  # And as many nodes. An index needs room for shortcuts in 32-bit numbers.
LEAST_TIGHTNESS = 0.2


class Network:
    """Numbered nodes and their arcs. It never changes.

    Attributes:
        forward: The arcs, with no loops and no parallel arcs. An undirected edge is two arcs.
        points: Each node's x and y, or None.
    """

    def __init__(
        self, forward: Adjacency, is_directed: bool, points: NDArray[np.float64] | None
    ) -> None:
        self.forward = forward
        self.is_directed = is_directed
        self.points = points
        self.node_count = forward.node_count
        self.has_whole_costs = bool((forward.costs == np.floor(forward.costs)).all())

    @classmethod
    def of(cls, edges: EdgeList, is_directed: bool, points: Any) -> "Network":
        nodes, tails, heads, costs = edges
        if max(len(nodes), len(costs) * (1 if is_directed else 2)) > MOST_ARCS:
            raise LimitError(f"a graph may have at most {MOST_ARCS:,} nodes, and as many arcs")
        if not (is_valid := costs >= 0).all():
            bad = is_valid.argmin()
            raise InputError(
                f"{edge_in_words(nodes[tails[bad]], nodes[heads[bad]])} costs {costs[bad]:g}; "
                "a cost must be 0 or more (leave out an edge that cannot be used)"
            )
        if not is_directed:
            tails, heads, costs = np.r_[tails, heads], np.r_[heads, tails], np.r_[costs, costs]
        forward = Adjacency.simple(len(nodes), tails, heads, costs + 0.0)  # -0.0 becomes 0.0.
        with np.errstate(over="ignore"):
            if 4 * forward.costs.sum() == math.inf:
                raise LimitError("the costs add up to more than a float holds; scale them down")
        return cls(forward, is_directed, points)

    @cached_property
    def backward(self) -> Adjacency:
        """It is never the same record as `forward`, which would need machine code of its own."""
        return self.forward.reversed() if self.is_directed else copy.copy(self.forward)

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether each arc has an opposite of the same cost, as if the graph were undirected."""
        return not self.is_directed or self.forward.is_symmetric()

    def arcs(self, backwards: bool) -> Adjacency:
        return self.backward if backwards else self.forward

    @cached_property
    def plane(self) -> Plane:
        return Plane.of(self.forward, self.points)

    @cached_property
    def guiding_plane(self) -> Plane:
        """The plane for a bidirectional search, where loose estimates cost more than they save."""
        return self.plane if self.plane.tightness >= LEAST_TIGHTNESS else NO_PLANE

    @cached_property
    def may_reopen(self) -> bool:
        return reopening_is_exact(self.forward, self.has_whole_costs)

    @cached_property
    def buckets(self) -> Buckets | None:
        """For Dijkstra's algorithm."""
        return buckets_for(self.forward) if self.may_reopen else None

    @cached_property
    def guided_buckets(self) -> Buckets | None:
        """For a search that `guiding_plane` guides."""
        return buckets_for(self.forward, self.guiding_plane.tightness) if self.may_reopen else None

    def __reduce__(self) -> tuple[Any, ...]:
        forward = self.forward
        return _restored, (
            forward.first_arc,
            forward.heads,
            forward.costs,
            self.is_directed,
            self.points,
        )


def _restored(*parts: Any) -> Network:
    """Arrays that come from another process may be read-only, which kernels do not take."""
    *arrays, is_directed, points = parts
    forward = Adjacency(*(np.require(array, requirements="W") for array in arrays))
    return Network(forward, is_directed, points)
