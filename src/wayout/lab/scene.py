"""What a drawing of a search shows in each cell, whatever it is drawn with."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout.grid.model import Grid
from wayout.grid.moves import Cell


class Layer(IntEnum):
    """A later layer covers an earlier one."""

    FLOOR = 0
    WALL = 1
    EXPLORED = 2
    PATH = 3
    GOAL = 4
    START = 5


def layers_of(
    grid: Grid,
    start: Cell | None,
    goals: Sequence[Cell],
    explored: ArrayLike = (),
    path: ArrayLike = (),
) -> NDArray[np.uint8]:
    """The top `Layer` of each cell."""
    layers = np.isinf(grid.costs).astype(np.uint8)
    starts = [] if start is None else [start]
    for layer, cells in (
        (Layer.EXPLORED, explored),
        (Layer.PATH, path),
        (Layer.GOAL, goals),
        (Layer.START, starts),
    ):
        rows, cols = np.asarray(cells, np.intp).reshape(-1, 2).T
        layers[rows, cols] = layer
    return layers
