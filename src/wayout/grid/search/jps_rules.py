"""The pruning rules of jump point search (Harabor and Grastien, 2011).

Of paths that differ only in the order of their steps, JPS keeps the one whose diagonal steps come
first. Such a path goes on only to a cell's *natural* neighbours, unless a wall makes another one
*forced*. All of this follows from the cell's mask of exits, so each table is indexed by that mask.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from wayout.grid.moves import (
    COL_STEP,
    DOWN,
    FIRST_DIAGONAL,
    LEFT,
    RIGHT,
    ROW_STEP,
    STEPS,
    UP,
    Corners,
)
from wayout.search.kernels.nodes import START

MASKS = 256

# For each direction, the straight ones that it is made of.
VERTICAL_PART = tuple(DOWN if step > 0 else UP for step in ROW_STEP)
HORIZONTAL_PART = tuple(RIGHT if step > 0 else LEFT for step in COL_STEP)


def _bit(row_step: int, col_step: int) -> int:
    return 1 << STEPS.index((row_step, col_step))


def _natural(direction: int) -> int:
    if direction < FIRST_DIAGONAL:
        return 1 << direction
    return 1 << direction | 1 << VERTICAL_PART[direction] | 1 << HORIZONTAL_PART[direction]


def _forced(direction: int, exits: int, corners: Corners) -> int:
    """The forced directions out of a cell that was entered in this direction."""
    row, col = STEPS[direction]
    forced = 0
    if not exits >> (direction ^ 1) & 1:  # The cell cannot be entered in this direction.
        return forced
    if direction < FIRST_DIAGONAL:
        for side_row, side_col in ((col, row), (-col, -row)):
            side, ahead = _bit(side_row, side_col), _bit(side_row + row, side_col + col)
            if corners != "never":
                forced |= 0 if exits & side else ahead
            elif not exits & _bit(side_row - row, side_col - col):
                forced |= side | ahead
    elif corners != "never":
        forced |= 0 if exits & _bit(-row, 0) else _bit(-row, col)
        forced |= 0 if exits & _bit(0, -col) else _bit(row, -col)
    return forced & exits


@cache
def forcing_moves(corners: Corners) -> NDArray[np.uint8]:
    """For each mask of exits, a bit for each move of arrival that has a forced neighbour."""
    return np.array(
        [
            sum(1 << arrival for arrival in range(8) if _forced(arrival, exits, corners))
            for exits in range(MASKS)
        ],
        np.uint8,
    )


@cache
def successor_moves(corners: Corners) -> NDArray[np.uint8]:
    """The moves to follow, at `MASKS` times the move of arrival plus the mask of exits."""
    return np.array(
        [
            exits
            if arrival >= len(STEPS)
            else exits & _natural(arrival) | _forced(arrival, exits, corners)
            for arrival in range(START + 1)
            for exits in range(MASKS)
        ],
        np.uint8,
    )
