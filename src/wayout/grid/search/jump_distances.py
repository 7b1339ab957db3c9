"""The JPS+ table: how far a straight line goes from each node, so that a search need not scan it.

A distance of `n` means that the line meets a *stop* after `n` steps, and `-n` that it ends at a
wall after `n` steps. For JPS a stop is a jump point, and for the subgoal graph it is a subgoal.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.grid.moves import DOWN, FIRST_DIAGONAL, LEFT, RIGHT, UP

SLICE = 1 << 20
LONGEST_SIDE_IN_16_BITS = 0x7FFF


@record
class JumpDistances:
    table: NDArray[Any]  # Four for each node.

    @classmethod
    def unmeasured(cls, shape: tuple[int, ...]) -> "JumpDistances":
        dtype = np.int32 if needs_32_bits(shape) else np.int16
        return cls(np.zeros(FIRST_DIAGONAL * shape[0] * shape[1], dtype))

    @inline
    def get(self, node: int, move: int) -> Any:
        return self.table[FIRST_DIAGONAL * unsigned(node) + unsigned(move)]


def needs_32_bits(padded_shape: tuple[int, ...]) -> bool:
    return max(padded_shape) > LONGEST_SIDE_IN_16_BITS


def measure(
    distances: JumpDistances,
    exits: NDArray[np.uint8],
    stops: NDArray[np.uint8],
    rows: range,
    cols: range,
) -> Iterator[None]:
    """Fill in the distances along these padded rows and columns, yielding after each slice.

    `stops` has, for each mask of exits, a bit for each move after which such a cell is a stop.
    """
    height, stride = exits.shape
    for lines, columns, moves in (
        (rows, range(1, stride - 1), (LEFT, RIGHT)),
        (range(1, height - 1), cols, (UP, DOWN)),
    ):
        band = max(SLICE // max(len(columns), 1), 1)
        for move in moves if lines and columns else ():
            # Each cell's distance follows from that of the next cell along, so that comes first.
            order = -1 if move in (DOWN, RIGHT) else 1
            ahead = -order * (1 if move in (LEFT, RIGHT) else stride)
            for top in range(0, len(lines), band):
                some = lines[::order][top : top + band]
                corner = some[0] * stride + columns[::order][0]
                shape = len(some), len(columns)
                _fill(distances, exits.ravel(), stops, move, ahead, corner, shape, order, stride)
                yield


@kernel(steps=lambda shape: shape[0] * shape[1])
def _fill(
    distances: JumpDistances,
    exits: NDArray[Any],
    stops: NDArray[Any],
    move: int,
    ahead: int,
    corner: int,
    shape: tuple[int, int],
    order: int,
    stride: int,
) -> None:
    """Measure a box from one `corner`, in reading order or, if `order` is -1, against it."""
    for row in range(shape[0]):
        for col in range(shape[1]):
            node = unsigned(corner + order * (row * stride + col))
            onward = unsigned(node + ahead)
            distance = distances.get(onward, move)
            distance = (
                1 if stops[exits[onward]] >> move & 1 else distance + (1 if distance > 0 else -1)
            )
            is_open = exits[node] >> move & 1
            distances.table[FIRST_DIAGONAL * node + unsigned(move)] = distance * is_open
