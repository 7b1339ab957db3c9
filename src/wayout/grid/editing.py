"""Changing the costs of a board's cells, in time that goes with the cells changed."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError, brief
from wayout.grid.board import Board
from wayout.grid.costs import BYTE_WALL, as_floats, as_table, is_open, wall_of
from wayout.grid.kernels.exits import refresh_exits
from wayout.grid.moves import STEPS, Corners, exits_of, without_thin_walls
from wayout.grid.selection import Selection

NO_BOXES = np.zeros((0, 4), np.int64)

_LARGEST_SINGLE = float(np.finfo(np.float32).max)


class Paint(NamedTuple):
    """Checked costs for a selection: one float or an array of them, with infinity for a wall."""

    costs: Any
    least_type: type  # The smallest type in which a board can hold them.


def as_paint(given: Any, where: Selection, zero_is_free: bool) -> Paint:
    """A caller's costs, by the rules that `Grid` reads them by."""
    if type(given) in (int, float) and 0 < given < BYTE_WALL and given % 1 == 0:
        return Paint(given, np.uint8)
    if type(given) in (int, float, bool) and given in (math.inf, math.inf if zero_is_free else 0):
        return Paint(math.inf, np.uint8)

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
        return Paint(math.inf, np.uint8)
    if given is None:
        raise InputError("a cost must be a number, not None; use inf for a wall")
    table, mask = as_table(np.ma.asanyarray(given).reshape(1, -1), "a cell's cost")
    with np.errstate(over="ignore"):
        costs = table.astype(np.float64)
    if table.itemsize > costs.itemsize and (np.isinf(costs) & np.isfinite(table)).any():
        raise LimitError("a cost is too large for a 64-bit float; scale the costs down")
    is_wall = np.isnan(costs) | (False if mask is None else mask)
    if not zero_is_free or table.dtype == np.bool_:
        is_wall |= costs == 0
    costs[is_wall] = math.inf
    costs = costs.reshape(shape)
    if (negative := np.broadcast_to(costs < 0, where.shape)).any():
        place = tuple(np.argwhere(negative)[0])
        raise InputError(
            f"cell {where.cell_at(place)} would have the negative cost "
            f"{np.broadcast_to(costs, where.shape)[place]:g}; "
            "costs must be 0 or more, so mark a wall with inf"
        )
    return Paint(costs, _least_type(costs[costs < math.inf]))


def _least_type(costs: NDArray[np.float64]) -> type:
    most = costs.max(initial=0)
    if most < BYTE_WALL and (costs == np.floor(costs)).all():
        return np.uint8
    with np.errstate(under="ignore"):
        is_single = most <= _LARGEST_SINGLE and (costs.astype(np.float32) == costs).all()
    return np.float32 if is_single else np.float64


def changes(board: Board, where: Selection, paint: Paint) -> bool:
    """Whether painting would leave any cell different."""
    old = board.costs[1:-1, 1:-1][where.key]
    if not where.shape:
        return bool((math.inf if old == wall_of(board.costs) else float(old)) != paint.costs)
    return bool((as_floats(old) != paint.costs).any())


def apply(board: Board, where: Selection, paint: Paint) -> None:
    """Write the costs, and mend the exits and the range."""
    costs, before = board.costs, board.cost_range
    if np.dtype(paint.least_type).itemsize > costs.itemsize:
        costs = costs.astype(paint.least_type)
        costs[~is_open(board.costs)] = math.inf
    wall = wall_of(costs)
    refresh = refresh_exits.typed(costs.dtype)
    terrain = board.exact if costs is board.costs else board.exact._replace(costs=costs.ravel())
    rule = _rule(board.moves, board.corners)
    refresh(terrain, wall, rule, NO_BOXES)  # Compiling, and Ctrl-C in it, comes first.
    board.cost_tree.recount(costs, NO_BOXES)

    try:
        costs[1:-1, 1:-1][where.key] = (
            np.minimum(paint.costs, wall) if where.shape else min(paint.costs, wall)
        )
    finally:
        refresh(terrain, wall, rule, where.boxes)
        if board.padded_thin_walls is not None:
            _keep_thin_walls(board, board.padded_thin_walls, where)
        board.cost_tree.recount(costs, where.boxes)
        if costs is not board.costs or board.cost_tree.range != before:
            board.costs = costs
            board.derive()


def _keep_thin_walls(board: Board, walls: NDArray[np.uint8], where: Selection) -> None:
    for top, bottom, left, right in where.boxes.tolist():
        window = np.s_[top - 1 : bottom + 2, left - 1 : right + 2]
        allowed = without_thin_walls(board.exits[window], walls[window], board.corners)
        board.exits[window][1:-1, 1:-1] = allowed[1:-1, 1:-1]


@cache
def _rule(moves: int, corners: Corners) -> NDArray[np.uint8]:
    """An open cell's exits, for each byte that says which of its neighbours are open."""
    patterns = np.ones((256, 3, 3), bool)
    for direction, (row, col) in enumerate(STEPS):
        patterns[:, 1 + row, 1 + col] = np.arange(256) >> direction & 1
    return exits_of(patterns.reshape(-1, 3), moves, corners)[::3, 0].copy()
