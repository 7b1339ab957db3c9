"""Paths made of legs. A leg takes all its diagonal steps first; with 4 moves, its vertical ones."""

from typing import Any

from numpy.typing import NDArray

from wayout._core.jit import inline, unsigned
from wayout.grid.kernels.terrain import col_of, row_of
from wayout.grid.moves import DIAGONAL


@inline
def true_length(steps: int, diagonals: int) -> float:
    """The length of a path. It is the same float whatever the order of the steps."""
    return (steps - diagonals) + diagonals * DIAGONAL


@inline
def measure_leg(begin: int, end: int, has_diagonals: bool) -> tuple[int, int]:
    """How many steps lie between two spots over open ground, and how many of them are diagonal."""
    rows, cols = abs(row_of(end) - row_of(begin)), abs(col_of(end) - col_of(begin))
    diagonals = min(rows, cols) if has_diagonals else 0
    return rows + cols - diagonals, diagonals


@inline
def sign(number: int) -> int:
    return int(number > 0) - int(number < 0)


@inline
def draw_cell(path: NDArray[Any], place: int, spot: int) -> None:
    path[unsigned(place), 0] = row_of(spot) - 1
    path[unsigned(place), 1] = col_of(spot) - 1


@inline
def draw_leg(path: NDArray[Any], place: int, begin: int, end: int, has_diagonals: bool) -> int:
    """Write a leg's cells after `place`, which is that of `begin`. Return the place of `end`."""
    rows, cols = row_of(end) - row_of(begin), col_of(end) - col_of(begin)
    delay = 0 if has_diagonals else abs(rows)
    steps = max(abs(rows), abs(cols) + delay)
    for step in range(1, steps + 1):
        at = unsigned(place + step)
        path[at, 0] = row_of(begin) - 1 + sign(rows) * min(step, abs(rows))
        path[at, 1] = col_of(begin) - 1 + sign(cols) * min(max(step - delay, 0), abs(cols))
    return int(place + steps)
