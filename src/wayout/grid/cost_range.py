"""The range of a grid's costs, kept exact through edits without reading the whole grid again."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._jit import MixedArray, inline, kernel, unsigned
from wayout.grid.cells import cells_in
from wayout.grid.costs import BAND_CELLS, BYTE_WALL, wall_of

BLOCK = 256  # Cells to a leaf.

# The columns of the tree. In each, a node has the lesser of its children's values.
LEAST, MINUS_MOST, WHOLE = range(3)


class CostRange(NamedTuple):
    """What the open cells cost. It decides the heuristic and the frontier."""

    least: float
    most: float
    whole: bool

    @property
    def uniform(self) -> bool:
        return self.least == self.most


class CostRangeTree:
    """A tournament tree. Node 1 is the root, and the second half has a leaf for each block."""

    def __init__(self, costs: NDArray[Any]) -> None:
        cells, nodes = costs.ravel(), -(-costs.size // BLOCK)
        self._tree = tree = np.ones((2 * nodes, 3))
        for first in range(0, len(cells), BAND_CELLS):
            leaves = tree[nodes + first // BLOCK :][: BAND_CELLS // BLOCK]
            _count(cells[first : first + BAND_CELLS], leaves)
        while nodes > 1:
            half = (nodes + 1) // 2
            children = tree[2 * half : 2 * nodes]
            tree[half:nodes], nodes = np.minimum(children[::2], children[1::2]), half

    @property
    def range(self) -> CostRange:
        least, minus_most, whole = self._tree[1].tolist()
        if least == math.inf:  # There is no open cell.
            return CostRange(1.0, 1.0, True)
        return CostRange(least, abs(minus_most), bool(whole))

    def recount(self, costs: NDArray[Any], boxes: NDArray[np.int64]) -> None:
        """Take in an edit within these padded, inclusive boxes."""
        _recount(costs.ravel(), costs.size, costs.shape[-1], wall_of(costs), boxes, self._tree)


def _count(costs: NDArray[Any], leaves: NDArray[np.float64]) -> None:
    """With NumPy, so that making a grid compiles nothing."""
    firsts = np.arange(0, len(costs), BLOCK)
    least = np.minimum.reduceat(costs, firsts)
    if costs.dtype == np.uint8:
        leaves[:, LEAST] = np.where(least == BYTE_WALL, math.inf, least)
        most_plus_one = np.maximum.reduceat(costs + np.uint8(1), firsts)  # A wall wraps round to 0.
        leaves[:, MINUS_MOST] = 1.0 - most_plus_one
    else:
        leaves[:, LEAST] = least
        leaves[:, MINUS_MOST] = -np.maximum.reduceat(np.where(costs < math.inf, costs, 0), firsts)
        leaves[:, WHOLE] = np.logical_and.reduceat(costs == np.floor(costs), firsts)


@kernel(steps=lambda boxes: cells_in(boxes) + BLOCK * len(boxes))
def _recount(
    costs: MixedArray, size: int, stride: int, wall: float, boxes: NDArray[Any], tree: NDArray[Any]
) -> None:
    last = -1
    for box in range(len(boxes)):
        for row in range(boxes[box, 0], boxes[box, 1] + 1):
            left, right = row * stride + boxes[box, 2], row * stride + boxes[box, 3]
            for block in range(left // BLOCK, right // BLOCK + 1):
                if block != last:
                    _recount_block(costs, size, wall, block, tree)
                last = block


@inline
def _recount_block(
    costs: MixedArray, size: int, wall: float, block: int, tree: NDArray[Any]
) -> None:
    least, most, whole = math.inf, 0.0, 1.0
    for cell in range(block * BLOCK, min((block + 1) * BLOCK, size)):
        cost = costs[unsigned(cell)]
        if cost < wall:
            least, most = min(least, cost), max(most, cost)
            whole = whole if cost == np.floor(cost) else 0.0
    node = len(tree) // 2 + block
    tree[node, LEAST], tree[node, MINUS_MOST], tree[node, WHOLE] = least, -most, whole
    while node > 1:
        node //= 2
        for column in range(3):
            tree[node, column] = min(tree[2 * node, column], tree[2 * node + 1, column])
