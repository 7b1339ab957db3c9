"""The open cells near a cell, which may itself be a wall."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout.grid.board import Board
from wayout.grid.cells import inner
from wayout.grid.costs import is_open
from wayout.grid.moves import Cell
from wayout.search.query import Query

LONGEST_STEP = 3  # In cells, with room to spare.
_ROUNDING = 1 + 1e-12  # So that a radius of math.sqrt(2) takes in the diagonal neighbours.


def nearest_open(board: Board, cell: Cell) -> Cell:
    """The search widens until it has a cell, so it takes time in proportion to the area crossed."""
    sides, radius = np.divide(board.cell_size, min(board.cell_size)), 1.0
    while True:
        cells, distances = _open_cells_around(board, cell, radius, sides)
        if len(cells):
            return tuple(cells[distances.round(9).argmin()].tolist())
        if radius > math.hypot(*sides * board.shape) * 2:
            raise InputError("every cell of this grid is a wall, so none is the nearest open one")
        radius *= 2


def open_cells_within(board: Board, query: Query, radius: float) -> tuple[Cell, ...]:
    """The goals for `within`. It leaves out those that a path can reach only through others."""
    if not query.goals:
        raise InputError("within needs goal cells, and a predicate names none")
    found, starts = [], board.packing.pack_cells(query.starts)
    for goal in query.goals:
        cells, distances = _open_cells_around(board, goal, radius, np.ones(len(goal)))
        is_reachable = (distances >= radius - LONGEST_STEP) | bool(board.links) | query.partial
        is_start = np.isin(board.packing.pack_cells(cells), starts)
        found += cells[is_reachable | is_start].tolist()
    return tuple(dict.fromkeys(map(tuple, found)))


def _open_cells_around(
    board: Board, cell: Cell, radius: float, sides: NDArray[Any]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Those whose centres are within the radius, in reading order, and their distances."""
    reach = np.minimum(radius * _ROUNDING / sides / board.lattice.spacing, board.shape).astype(int)
    first = np.maximum(cell - reach, 0)
    window = tuple(map(slice, first, cell + reach + 1))
    cells = np.argwhere(is_open(inner(board.costs)[window])) + first
    gaps = board.lattice.coordinates(cells) - board.lattice.coordinates(cell)
    distances = np.linalg.norm(gaps * (sides * board.lattice.spacing), axis=1)
    is_near = distances <= radius * _ROUNDING
    return cells[is_near], distances[is_near]
