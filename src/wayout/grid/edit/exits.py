"""Recomputes which moves lead out of the cells around an edit."""

from typing import Any

from numpy.typing import NDArray

from wayout._jit import kernel, unsigned
from wayout.grid.terrain import Terrain


@kernel
def refresh_exits(
    terrain: Terrain, wall: float, required: NDArray[Any], boxes: NDArray[Any]
) -> None:
    """Each box is a top, bottom, left and right, inclusive. `required` is the stencil's."""
    for box in range(len(boxes)):
        for row in range(boxes[box, 0], boxes[box, 1] + 1):
            for col in range(boxes[box, 2], boxes[box, 3] + 1):
                node, blocked, exits = unsigned(row * terrain.stride + col), 0, 0
                for move in range(len(required)):
                    blocked |= int(terrain.costs[terrain.neighbour(node, move)] >= wall) << move
                for move in range(len(required)):
                    least_blocked = min(blocked & required[move, 0], blocked & required[move, 1])
                    exits |= int(least_blocked == 0) << move
                terrain.exits[node] = exits if terrain.costs[node] < wall else 0
