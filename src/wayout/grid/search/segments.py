"""Paths made of *segments*, each a shortest path over open ground between two packed cells.

A segment takes all its diagonal steps first. With 4 moves it takes its vertical steps first.
"""

from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, unsigned
from wayout.grid.cells import col_of, row_of
from wayout.grid.moves import DIAGONAL


@inline
def true_length(steps: int, diagonals: int) -> float:
    """The length of a path. It is the same float whatever the order of the steps."""
    return (steps - diagonals) + diagonals * DIAGONAL


@inline
def segment_steps(begin: int, end: int, has_diagonals: bool) -> tuple[int, int]:
    """How many steps a segment has, and how many of them are diagonal."""
    rows, cols = abs(row_of(end) - row_of(begin)), abs(col_of(end) - col_of(begin))
    diagonals = min(rows, cols) if has_diagonals else 0
    return rows + cols - diagonals, diagonals


@inline
def sign(number: int) -> int:
    return int(number > 0) - int(number < 0)


@inline
def write_cell(path: NDArray[Any], position: int, packed_cell: int) -> None:
    path[unsigned(position), 0] = row_of(packed_cell) - 1
    path[unsigned(position), 1] = col_of(packed_cell) - 1


@inline
def write_segment(
    path: NDArray[Any], position: int, begin: int, end: int, has_diagonals: bool
) -> int:
    """Write the cells that follow `begin`, which is at `position`. Return the position of `end`."""
    rows, cols = row_of(end) - row_of(begin), col_of(end) - col_of(begin)
    delay = 0 if has_diagonals else abs(rows)
    steps = max(abs(rows), abs(cols) + delay)
    for step in range(1, steps + 1):
        at = unsigned(position + step)
        path[at, 0] = row_of(begin) - 1 + sign(rows) * min(step, abs(rows))
        path[at, 1] = col_of(begin) - 1 + sign(cols) * min(max(step - delay, 0), abs(cols))
    return int(position + steps)
