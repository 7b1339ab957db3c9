"""Where a shortest path over ground of one cost can have reason to turn.

Of paths that differ only in the order of their steps, take the one whose diagonal steps come first.
It keeps to its *natural* directions, unless a wall *forces* another (Harabor and Grastien, 2011).
All of this follows from a cell's byte of exits under 8 moves, so each table is indexed by that.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from wayout.grid.kernels.scratch import FROM_NOWHERE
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

BYTES = 256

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
    if not exits >> (direction ^ 1) & 1:  # It cannot be entered so.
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
def forcing(corners: Corners) -> NDArray[np.uint8]:
    """For each byte of exits, a bit for each direction of entry that has a forced way on."""
    return np.array(
        [
            sum(1 << entry for entry in range(8) if _forced(entry, exits, corners))
            for exits in range(BYTES)
        ],
        np.uint8,
    )


@cache
def ways_on(corners: Corners) -> NDArray[np.uint8]:
    """The directions worth taking, at `BYTES` times the direction of entry plus the exits."""
    return np.array(
        [
            exits
            if entry == FROM_NOWHERE
            else exits & _natural(entry) | _forced(entry, exits, corners)
            for entry in range(FROM_NOWHERE + 1)
            for exits in range(BYTES)
        ],
        np.uint8,
    )
