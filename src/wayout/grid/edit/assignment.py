"""`grid[key] = costs`, in time proportional to the number of cells changed."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.grid.board import Board
from wayout.grid.cells import inner
from wayout.grid.costs import (
    BYTE_WALL,
    as_floats,
    as_table,
    find_negative,
    is_open,
    negative_cost_error,
    open_cells_of,
    smallest_type_for,
    wall_of,
)
from wayout.grid.edit.selection import Selection
from wayout.grid.exits import refresh_exits
from wayout.grid.moves import without_thin_walls

NO_BOXES = np.zeros((0, 4), np.int64)


class NewCosts(NamedTuple):
    """Checked costs for a selection: one float or an array of them, with infinity for a wall."""

    costs: Any
    smallest_type: type  # The smallest type in which a board can hold them.


def checked_costs(given: Any, where: Selection, zero_is_free: bool) -> NewCosts:
    """A caller's costs, read by the same rules as those given to `Grid`."""
    if type(given) in (int, float) and 0 < given < BYTE_WALL and given % 1 == 0:
        return NewCosts(given, np.uint8)
    if type(given) in (int, float, bool) and given in (math.inf, math.inf if zero_is_free else 0):
        return NewCosts(math.inf, np.uint8)

    try:
        shape = np.shape(given)
        fits = np.broadcast_shapes(shape, where.shape) == where.shape
    except ValueError:
        fits = False
    if not fits:
        raise InputError(
            f"the costs {brief(given)} do not fit cells of shape {where.shape}; "
            "give one cost, or one for each cell"
        )
    if math.prod(shape) == 0:
        return NewCosts(math.inf, np.uint8)
    if given is None:
        raise InputError("a cost must be a number, not None; use inf for a wall")
    table, mask = as_table(np.ma.asanyarray(given).reshape(1, -1), "a cell's cost")

    def for_each_cell(values: NDArray[Any]) -> NDArray[Any]:
        return np.broadcast_to(values.reshape(shape), where.shape)

    values = for_each_cell(table)
    if find_negative(table, mask) is not None and values.size:
        position = find_negative(values, None if mask is None else for_each_cell(mask))
        assert position is not None
        raise negative_cost_error(where.cell_at(position), "would have", f"{values[position]:g}")
    opens = open_cells_of(table, mask, zero_is_free)
    smallest_type = smallest_type_for(table[opens])
    costs = np.full(table.shape, math.inf)
    costs[opens] = table[opens]
    return NewCosts(costs.reshape(shape), smallest_type)


def changes(board: Board, where: Selection, new: NewCosts) -> bool:
    """Whether the assignment would leave any cell different."""
    old = inner(board.costs)[where.key]
    if not where.shape:
        return bool((math.inf if old == board.wall else float(old)) != new.costs)
    return bool((as_floats(old) != new.costs).any())


def apply(board: Board, where: Selection, new: NewCosts) -> None:
    """Write the costs, and bring the exits and the range of costs up to date."""
    costs, before = board.costs, board.cost_range
    if np.dtype(new.smallest_type).itemsize > costs.itemsize:
        costs = costs.astype(new.smallest_type)
        costs[~is_open(board.costs)] = math.inf
    wall, is_widened = wall_of(costs), costs is not board.costs

    def update_board() -> None:
        refresh_exits(board.exits, costs, board.stencil, board.exact.unrolled_steps, where.boxes)
        if board.padded_thin_walls is not None:
            _keep_thin_walls(board, board.padded_thin_walls, where)
        board.cost_tree.recount(costs, where.boxes)
        if is_widened or board.cost_tree.range != before:
            board.costs = costs
            board.derive()

    try:
        inner(costs)[where.key] = (
            np.minimum(new.costs, wall) if where.shape else min(new.costs, wall)
        )
        update_board()
    except BaseException:  # Ctrl-C must not leave exits that disagree with the costs.
        update_board()
        raise


def _keep_thin_walls(board: Board, walls: NDArray[np.uint8], where: Selection) -> None:
    for top, bottom, left, right in where.boxes.tolist():
        window = np.s_[top - 1 : bottom + 2, left - 1 : right + 2]
        allowed = without_thin_walls(board.exits[window], walls[window], board.corners)
        board.exits[window][1:-1, 1:-1] = allowed[1:-1, 1:-1]
