"""Places the start or the exit of a map that does not mark them."""

from typing import Any

import numpy as np

from wayout._core.errors import InputError
from wayout.grid import access
from wayout.grid.cells import inner
from wayout.grid.index.components import find_components
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.search.surveys import distances


def place_missing_ends(grid: Grid) -> bool:
    """Place a missing start or goal as far as possible from the other. Return whether it did."""
    if grid.start and grid.goals and all(grid[end] < np.inf for end in (grid.start, *grid.goals)):
        return False
    goals = [goal for goal in grid.goals if grid[goal] < np.inf]
    if not grid.start or grid[grid.start] == np.inf:
        grid.start = _far_from(grid, goals[0] if goals else _in_largest_region(grid))
    grid.goals = goals or [_far_from(grid, grid.start)]
    return True


def _far_from(grid: Grid, origin: Cell) -> Cell:
    """If `origin` is walled in, the cell is in the largest open region instead."""
    farthest = _farthest(grid, origin)
    return farthest if farthest != origin else _farthest(grid, _in_largest_region(grid))


def _farthest(grid: Grid, origin: Cell) -> Cell:
    cells, costs = distances(grid, origin).arrays()
    row, col = cells[np.lexsort((abs(cells - origin).sum(axis=1), costs))[-1]].tolist()
    return row, col


def _in_largest_region(grid: Grid) -> Cell:
    board, is_open = access.board_of(grid), np.isfinite(grid.costs)
    if not is_open.any():
        raise InputError("every cell is a wall; say what the walls are with --wall")
    labels: Any = inner(find_components(board).labels.reshape(board.costs.shape))
    largest = np.bincount(labels[is_open]).argmax()
    row, col = divmod(int((is_open & (labels == largest)).argmax()), grid.shape[1])
    return row, col
