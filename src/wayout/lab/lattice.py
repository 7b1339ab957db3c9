"""A maze of thin walls, spread out so that each wall and post has a place between the cells."""

import numpy as np
from numpy.typing import NDArray

from wayout.grid.moves import DIRECTIONS


def wall_marks(thin_walls: NDArray[np.uint8]) -> NDArray[np.str_]:
    """Two characters for each place in a lattice that has the cells at its odd rows and columns."""
    horizontal, vertical = walls_between(thin_walls)
    marks = np.full((2 * len(thin_walls) + 1, 2 * thin_walls.shape[1] + 1), "  ")
    marks[::2, ::2] = "+ "
    marks[::2, :-1:2][horizontal] = "+-"
    marks[::2, 1::2][horizontal] = "--"
    marks[1::2, ::2][vertical] = "| "
    return marks


def walls_between(thin_walls: NDArray[np.uint8]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The walls along each line between rows, and between columns, the border included."""
    up, down, left, right = (
        thin_walls >> DIRECTIONS.index(name) & 1 == 1 for name in ("up", "down", "left", "right")
    )
    return np.concatenate([up, down[-1:]]), np.concatenate([left, right[:, -1:]], axis=1)
