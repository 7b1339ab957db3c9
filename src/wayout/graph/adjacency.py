"""A directed graph in compressed sparse row (CSR) form."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout._jit import inline, record, unsigned

NO_NODE = -1


def infinity_for(costs: NDArray[Any]) -> Any:
    """A cost above that of any path. Three of them can be added without overflow."""
    return math.inf if costs.dtype.kind == "f" else 1 << 61


@record
class Adjacency:
    """The arcs out of each node are stored together, in the order of the nodes."""

    first_arc: NDArray[np.int32]  # For each node, and then one past the last arc.
    heads: NDArray[np.int32]  # For each arc, the node that it leads to.
    costs: NDArray[Any]

    @classmethod
    def from_arcs(
        cls, node_count: int, tails: ArrayLike, heads: ArrayLike, costs: ArrayLike
    ) -> "Adjacency":
        tails = np.asarray(tails, np.int32)
        order = np.argsort(tails, kind="stable")
        first_arc = np.zeros(node_count + 1, np.int32)
        np.cumsum(np.bincount(tails, minlength=node_count), out=first_arc[1:])
        return cls(first_arc, np.asarray(heads, np.int32)[order], np.asarray(costs)[order])

    @classmethod
    def simple(
        cls, node_count: int, tails: NDArray[Any], heads: NDArray[Any], costs: NDArray[Any]
    ) -> "Adjacency":
        """Without loops and arcs of infinite cost, and with only the cheapest of parallel arcs."""
        kept = np.flatnonzero((tails != heads) & (costs < math.inf))
        keys = tails[kept].astype(np.int64) << 32 | heads[kept].astype(np.int64)
        order = np.argsort(keys)
        keys = keys[order]
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        cheapest = np.minimum.reduceat(costs[kept[order]], firsts)
        return cls.from_arcs(node_count, keys[firsts] >> 32, keys[firsts] & 0xFFFF_FFFF, cheapest)

    @property
    def node_count(self) -> int:
        return len(self.first_arc) - 1

    def tails(self) -> NDArray[np.int32]:
        """For each arc, the node that it leaves."""
        return np.repeat(np.arange(self.node_count, dtype=np.int32), np.diff(self.first_arc))

    def reversed(self) -> "Adjacency":
        return Adjacency.from_arcs(self.node_count, self.heads, self.tails(), self.costs)

    def is_symmetric(self) -> bool:
        """Whether each arc has an opposite of the same cost. Its arcs must be in order of head."""
        other = self.reversed()
        return all(
            np.array_equal(getattr(self, name), getattr(other, name))
            for name in ("first_arc", "heads", "costs")
        )

    @inline
    def arcs(self, node: int) -> range:
        node = unsigned(node)
        return range(unsigned(self.first_arc[node]), unsigned(self.first_arc[node + 1]))

    @inline
    def find_arc(self, node: int, head: int) -> int:
        """The arc from `node` to `head`, which must exist."""
        arc = unsigned(self.first_arc[unsigned(node)])
        while self.heads[arc] != head:
            arc += 1
        return arc
