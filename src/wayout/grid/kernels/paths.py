"""Reading a path out of a finished search, by following each cell back to the one before."""

from typing import Any

from numpy.typing import NDArray

from wayout._core.jit import kernel, unsigned
from wayout.grid.kernels.scratch import FROM_NOWHERE, Scratch
from wayout.grid.kernels.terrain import Terrain, col_of, row_of, spot_at


@kernel
def count_cells(terrain: Terrain, scratch: Scratch, end: int) -> int:
    """How many cells the path to the spot `end` has."""
    cell, count = terrain.cell_at(end), 1
    while scratch.entered_by(cell) != FROM_NOWHERE:
        cell = terrain.neighbour(cell, scratch.entered_by(cell) ^ 1)
        count += 1
    return count


@kernel
def write_path(terrain: Terrain, scratch: Scratch, end: int, path: NDArray[Any]) -> float:
    """Fill `path` with the unpadded rows and columns on the way to `end`, and return its cost."""
    spot = end
    for place in range(len(path) - 1, -1, -1):
        path[unsigned(place), 0] = row_of(spot) - 1
        path[unsigned(place), 1] = col_of(spot) - 1
        if place > 0:
            spot -= terrain.spot_steps[scratch.entered_by(terrain.cell_at(spot))]

    # Summed from the start, floats round as they do for anyone who adds up the steps.
    cost, cell = 0.0, terrain.cell_at(spot)
    for place in range(1, len(path)):
        entered = terrain.cell_at(spot_at(path[place, 0] + 1, path[place, 1] + 1))
        cost += terrain.step_cost(cell, scratch.entered_by(entered))
        cell = entered
    return cost
