"""Working out again which ways lead out of the cells round an edit."""

from typing import Any

from numpy.typing import NDArray

from wayout._core.jit import kernel, unsigned
from wayout.grid.kernels.terrain import Terrain


@kernel
def refresh_exits(terrain: Terrain, wall: float, rule: NDArray[Any], boxes: NDArray[Any]) -> None:
    """Each box is a top, bottom, left and right, inclusive, inside the border.

    `rule` gives an open cell's exits from a byte that says which of its neighbours are open.
    """
    for box in range(len(boxes)):
        for row in range(boxes[box, 0], boxes[box, 1] + 1):
            for col in range(boxes[box, 2], boxes[box, 3] + 1):
                cell = unsigned(row * terrain.stride + col)
                open_around = 0
                for direction in range(8):
                    is_open = terrain.costs[terrain.neighbour(cell, direction)] < wall
                    open_around |= int(is_open) << direction
                terrain.exits[cell] = rule[open_around] if terrain.costs[cell] < wall else 0
