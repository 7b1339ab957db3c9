"""Tables of how far a straight line runs from each cell, so that a search need not walk it.

A run of `n` means that the line meets a *stop* after `n` steps, and one of `-n` that it ends at a
wall after `n`. To jump point search a stop is a jump point, and to the hierarchy it is a subgoal.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.grid.moves import DOWN, FIRST_DIAGONAL, LEFT, RIGHT, UP

SLICE = 1 << 20


class Runs(NamedTuple):
    steps: NDArray[Any]  # Four to a padded cell.

    @classmethod
    def unmeasured(cls, shape: tuple[int, ...]) -> "Runs":
        fits = max(shape) <= np.iinfo(np.int16).max
        return cls(np.zeros(FIRST_DIAGONAL * shape[0] * shape[1], np.int16 if fits else np.int32))

    @inline
    def run(self, cell: int, direction: int) -> Any:
        return self.steps[FIRST_DIAGONAL * unsigned(cell) + unsigned(direction)]


def measure(
    runs: Runs, exits: NDArray[np.uint8], stops: NDArray[np.uint8], rows: range, cols: range
) -> Iterator[None]:
    """Fill in the runs along these padded rows and columns, yielding after each slice.

    `stops` has, for each byte of exits, a bit for each direction in which such a cell is a stop.
    """
    height, stride = exits.shape
    fill = _fill.typed(runs.steps.dtype)
    for lines, columns, directions in (
        (rows, range(1, stride - 1), (LEFT, RIGHT)),
        (range(1, height - 1), cols, (UP, DOWN)),
    ):
        band = max(SLICE // max(len(columns), 1), 1)
        for direction in directions if lines and columns else ():
            # Each cell's run follows from that of the next cell along, so that comes first.
            order = -1 if direction in (DOWN, RIGHT) else 1
            ahead = -order * (1 if direction in (LEFT, RIGHT) else stride)
            for top in range(0, len(lines), band):
                some = lines[::order][top : top + band]
                corner = some[0] * stride + columns[::order][0]
                shape = len(some), len(columns)
                fill(runs, exits.ravel(), stops, direction, ahead, corner, shape, order, stride)
                yield


@kernel
def _fill(
    runs: Runs,
    exits: NDArray[Any],
    stops: NDArray[Any],
    direction: int,
    ahead: int,
    corner: int,
    shape: tuple[int, int],
    order: int,
    stride: int,
) -> None:
    """Measure a box from one `corner`, in reading order or, if `order` is -1, against it."""
    for row in range(shape[0]):
        for col in range(shape[1]):
            cell = unsigned(corner + order * (row * stride + col))
            onward = unsigned(cell + ahead)
            run = runs.run(onward, direction)
            run = 1 if stops[exits[onward]] >> direction & 1 else run + (1 if run > 0 else -1)
            is_open = exits[cell] >> direction & 1
            runs.steps[FIRST_DIAGONAL * cell + unsigned(direction)] = run * is_open
