"""Mazes of corridors: sets up a lattice, runs a carving kernel, and turns the rooms into cells."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.generators import carving
from wayout.grid.generators.carving import DOORS, JOINED, OUTSIDE, Lattice
from wayout.grid.generators.rng import StableRNG
from wayout.grid.moves import DIRECTIONS

_MOST_RANDOMS = 1 << 19


def carve(kind: str, rows: int, cols: int, loops: float, rng: StableRNG) -> NDArray[np.bool_]:
    """Which cells are open in a maze of this size that has no border. Two corners always are."""
    rooms = np.pad(
        np.zeros(((rows + 1) // 2, (cols + 1) // 2), np.uint8), 1, constant_values=OUTSIDE
    )
    inside = np.flatnonzero(rooms == 0).astype(np.uint32)
    first = int(inside[int(rng.words(1)[0]) * len(inside) >> 32])

    def run(
        kernel: Callable[..., Any], work: NDArray[Any], size: int, *more: Any, **fields: int
    ) -> None:
        lattice = Lattice(rooms.ravel(), rooms.shape[1], work, work, size, **fields)
        while True:
            lattice.randoms = rng.words(min(2 * len(inside) + 2, _MOST_RANDOMS))
            lattice.randoms_used = 0
            if kernel(lattice, *more):
                return

    if kind == "kruskal":
        walls = np.concatenate([2 * inside, 2 * inside + 1])
        run(carving.kruskal, walls, len(walls), np.arange(rooms.size, dtype=np.uint32))
    elif kind == "wilson":
        rooms.flat[first] = JOINED
        run(
            carving.wilson,
            inside,
            len(inside),
            np.zeros(rooms.size, np.uint8),
            walker=int(inside[-1]),
        )
    else:
        run(carving.prim if kind == "prim" else carving.backtracker, np.full_like(inside, first), 1)
    if loops:
        doors = rooms.ravel() & DOORS
        dead_ends = np.flatnonzero((doors != 0) & (doors & (doors - 1) == 0)).astype(np.uint32)
        run(
            carving.open_loops,
            dead_ends,
            len(dead_ends),
            dead_ends_to_open=round(loops * len(dead_ends)),
        )
    return _stretched(_stretched(_cells_of(rooms[1:-1, 1:-1]), rows, 0), cols, 1)


def _cells_of(rooms: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Rooms stand on even rows and columns, with a wall or a door between each two."""
    cells = np.zeros((2 * rooms.shape[0] - 1, 2 * rooms.shape[1] - 1), bool)
    cells[::2, ::2] = True
    cells[1::2, ::2] = rooms[:-1] & 1 << DIRECTIONS.index("down")
    cells[::2, 1::2] = rooms[:, :-1] & 1 << DIRECTIONS.index("right")
    return cells


def _stretched(cells: NDArray[np.bool_], size: int, axis: int) -> NDArray[np.bool_]:
    """Rooms make an odd size. For an even one, double a line of walls and their doors."""
    if cells.shape[axis] == size:
        return cells
    if size == 2:  # There is no such line, so add one, with a door to the far corner.
        line = np.zeros_like(cells)
        line[-1, -1] = True
        return np.concatenate([cells, line], axis)
    middle = (size // 2 - 1) | 1
    return np.insert(cells, middle, cells.take(middle, axis), axis)
