"""Recomputes which moves lead out of the cells around an edit."""

from typing import Any

from numpy.typing import NDArray

from wayout._jit import kernel, unsigned
from wayout.grid.cells import cells_in
from wayout.grid.costs import bands, is_open, wall_of
from wayout.grid.stencil import Stencil
from wayout.grid.terrain import Terrain

LARGE_BOX = 4096  # From this many cells, NumPy's vector operations are faster than the kernel.


def refresh_exits(
    terrain: Terrain, costs: NDArray[Any], stencil: Stencil, boxes: NDArray[Any]
) -> None:
    """Each box is a top, bottom, left and right, inclusive. `costs` is the terrain's, in 2-D."""
    if len(boxes) == 1:
        top, bottom, left, right = boxes[0].tolist()
        if (bottom + 1 - top) * (right + 1 - left) >= LARGE_BOX:
            exits = terrain.exits.reshape(costs.shape)[top : bottom + 1, left : right + 1]
            around = costs[top - 1 : bottom + 2, left - 1 : right + 2]
            for band in bands(*exits.shape):
                exits[band] = stencil.exits(is_open(around[band.start : band.stop + 2]))
            return
    _refresh_cells(terrain, wall_of(costs), stencil.required, boxes)


@kernel(steps=lambda boxes: 2 * cells_in(boxes))
def _refresh_cells(
    terrain: Terrain, wall: float, required: NDArray[Any], boxes: NDArray[Any]
) -> None:
    steps = terrain.unrolled_steps
    for box in range(len(boxes)):
        for row in range(boxes[box, 0], boxes[box, 1] + 1):
            last_blocked, exits = -1, 0
            for col in range(boxes[box, 2], boxes[box, 3] + 1):
                node, blocked = unsigned(row * terrain.stride + col), 0
                for move in range(len(steps)):
                    blocked |= int(terrain.costs[unsigned(node + steps[move])] >= wall) << move
                if blocked != last_blocked:  # Most cells of a box have the same surroundings.
                    last_blocked, exits = blocked, 0
                    for move in range(len(steps)):
                        least = min(blocked & required[move, 0], blocked & required[move, 1])
                        exits |= int(least == 0) << move
                terrain.exits[node] = exits if terrain.costs[node] < wall else 0
