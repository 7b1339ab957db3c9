"""Lays out a thin-wall maze for drawing, with positions for walls and posts between cells."""

import numpy as np
from numpy.typing import NDArray

from wayout.grid.moves import DIRECTIONS


def wall_marks(thin_walls: NDArray[np.uint8]) -> NDArray[np.str_]:
    """A (2 * rows + 1, 2 * cols + 1) array of two-character strings, with cells at odd indices."""
    horizontal, vertical = walls_between(thin_walls)
    marks = np.full((2 * len(thin_walls) + 1, 2 * thin_walls.shape[1] + 1), "  ")
    marks[::2, ::2] = "+ "
    marks[::2, :-1:2][horizontal] = "+-"
    marks[::2, 1::2][horizontal] = "--"
    marks[1::2, ::2][vertical] = "| "
    return marks


def walls_between(thin_walls: NDArray[np.uint8]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Masks of the horizontal walls and the vertical walls, including the outer border."""
    up, down, left, right = (
        thin_walls >> DIRECTIONS.index(name) & 1 == 1 for name in ("up", "down", "left", "right")
    )
    return np.concatenate([up, down[-1:]]), np.concatenate([left, right[:, -1:]], axis=1)
