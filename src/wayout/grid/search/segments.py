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
    row, col = row_of(begin) - 1, col_of(begin) - 1
    last_row, last_col = row_of(end) - 1, col_of(end) - 1
    row_step, col_step = sign(last_row - row), sign(last_col - col)
    for _ in range(segment_steps(begin, end, has_diagonals)[0]):
        col += col_step if col != last_col and (has_diagonals or row == last_row) else 0
        row += row_step if row != last_row else 0
        position += 1
        path[unsigned(position), 0], path[unsigned(position), 1] = row, col
    return position
