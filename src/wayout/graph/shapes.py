"""The lines that edges follow between their nodes, such as the bends of a road."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class EdgeShapes(NamedTuple):
    """The bends of those edges that are not straight. A search does not use them.

    In an undirected graph an edge is listed once, with its lower node as the tail.
    """

    keys: NDArray[np.int64]  # For each edge, `key_of` its nodes' numbers, in rising order.
    first_point: NDArray[np.int64]  # For each edge, and then one past the last point.
    points: NDArray[np.float64]  # x and y from tail to head, without those of the two nodes.

    def bends(self, tail: int, head: int, directed: bool) -> NDArray[np.float64]:
        """The points between two nodes, in the order in which they are passed."""
        if not directed and tail > head:
            return self.bends(head, tail, directed)[::-1]
        key = tail << 32 | head
        at = int(np.searchsorted(self.keys, key))
        if at == len(self.keys) or self.keys[at] != key:
            return self.points[:0]
        return self.points[self.first_point[at] : self.first_point[at + 1]]


def key_of(tails: NDArray[np.integer], heads: NDArray[np.integer]) -> NDArray[np.int64]:
    return np.asarray(tails.astype(np.int64) << 32 | heads, np.int64)
