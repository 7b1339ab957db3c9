"""What wayout's other packages may ask of a grid, beyond its public methods.

These are functions, not methods, so that they do not become part of the released interface.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout.grid.board import Board
from wayout.grid.cells import inner
from wayout.grid.cost_range import CostRange
from wayout.grid.edit.inflation import Inflation
from wayout.grid.fields import GridDistances
from wayout.grid.index.index import Index
from wayout.grid.lattice import Lattice
from wayout.grid.map_info import MapInfo
from wayout.grid.model import Grid
from wayout.grid.moves import Cell

R = TypeVar("R")


def board_of(grid: Grid) -> Board:
    return grid._board


def index_of(grid: Grid) -> Index:
    return grid._engine.index


def info_of(grid: Grid) -> MapInfo:
    return grid._info


def grid_of(field: GridDistances) -> Grid:
    """The grid that a field was made from."""
    grid: Grid = field._grid
    return grid


def set_info(grid: Grid, info: MapInfo) -> None:
    grid._info = info


def cost_range_of(grid: Grid) -> CostRange:
    return grid._board.cost_range


def stored_costs_of(grid: Grid) -> NDArray[Any]:
    """The costs in the grid's own type, not copied. `costs.is_open` tells which are not walls."""
    return inner(grid._board.costs)


def exits_of(grid: Grid) -> NDArray[Any]:
    """For each cell, a bit for each direction in which a step is allowed."""
    return inner(grid._board.exits)


def thin_walls_of(grid: Grid) -> NDArray[np.uint8] | None:
    """For each cell, a bit for each straight direction that a wall between cells closes."""
    return grid._board.thin_walls


def add_thin_walls(grid: Grid, walls: NDArray[np.uint8]) -> None:
    """Give thin walls to a grid that has not yet been searched. Both sides of each must agree."""
    grid._board.add_thin_walls(walls)


def restore_ends(grid: Grid, start: Cell | None, goals: Iterable[Cell]) -> None:
    """Set the ends to cells that are inside the grid. They may be walls, as after an edit."""
    grid._start, grid._goals = start, tuple(goals)


def restore_links(grid: Grid, links: Iterable[tuple[Cell, Cell, float]]) -> None:
    """Give valid links to a grid that has not yet been searched. Their ends may be walls."""
    for link in links:
        grid._board.links.add(*link)
    grid._board.derive()


def lattice_of(grid: Grid) -> Lattice:
    return grid._board.lattice


def require_squares(grid: Grid, what: str) -> None:
    """Raise `InputError` unless the grid has square cells and 4 or 8 moves, and no other costs."""
    if reason := grid._board.movement.why_not_standard():
        raise InputError(f"{what} cannot take this grid: {reason}")


def inflate_by(grid: Grid, inflation: Inflation) -> Grid:
    """As `Grid.inflate`, with no check and no warning."""
    return grid._inflated(inflation)


def open_cell(grid: Grid, cell: Any, role: str) -> Cell:
    """A caller's cell as two ints. If it is a wall or outside, the error calls it the `role`."""
    return grid._open_cell(cell, role)


def without_edits(grid: Grid, work: Callable[..., R], *args: Any) -> R:
    """Call `work(*args)`, and make any edit of the grid wait until it returns."""
    return grid._engine.lock.reading(work, *args)
