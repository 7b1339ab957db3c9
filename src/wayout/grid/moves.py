"""The eight directions of a square grid, and walls that stand between its cells."""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, ...]  # A row and a column, or in a volume three indexes.
Corners = Literal["never", "cut", "squeeze"]

# A direction is an index into these tuples, and a bit in a cell's mask of exits. Opposite
# directions differ in their last bit.
DIRECTIONS = ("up", "down", "left", "right", "up-left", "down-right", "up-right", "down-left")
ROW_STEP = (-1, 1, 0, 0, -1, 1, -1, 1)
COL_STEP = (0, 0, -1, 1, -1, 1, 1, -1)
UP, DOWN, LEFT, RIGHT, UP_LEFT, DOWN_RIGHT, UP_RIGHT, DOWN_LEFT = range(8)
STEPS = tuple(zip(ROW_STEP, COL_STEP, strict=True))
FIRST_DIAGONAL = 4

DIAGONAL = math.sqrt(2)

# √2 to 29 binary places, which happens to be right to 36. Sums of it are exact, so two paths of
# equal length tie exactly, in whatever order they take their steps. Only the order of expansion
# uses it: a result's cost has the true √2.
ROUNDED_SQRT2 = float.fromhex("0x1.6A09E668p0")

CORNER_RULES: tuple[Corners, ...] = ("never", "cut", "squeeze")


def rounded_lengths(lengths: NDArray[np.float64]) -> NDArray[np.float64]:
    """The same for any moves. √3 and √5 take 34 places, so sums are exact up to half a million."""
    return np.where(lengths == DIAGONAL, ROUNDED_SQRT2, np.round(lengths * 2**34) / 2**34)


def thin_walls_agree(walls: NDArray[np.uint8]) -> bool:
    """Whether each wall between two cells is marked in both, as the kernels assume."""
    return np.array_equal(walls[:-1] >> DOWN & 1, walls[1:] >> UP & 1) and np.array_equal(
        walls[:, :-1] >> RIGHT & 1, walls[:, 1:] >> LEFT & 1
    )


def without_thin_walls(
    exits: NDArray[np.uint8], walls: NDArray[np.uint8], corners: Corners
) -> NDArray[np.uint8]:
    """`exits`, less those that cross a wall between two cells. `walls` has a bit for each.

    A diagonal step can pass a corner on either side. No rule allows it if both sides are walled.
    """
    straight = exits & ~walls & np.uint8((1 << FIRST_DIAGONAL) - 1)
    allowed = straight.copy()
    for direction in range(FIRST_DIAGONAL, len(DIRECTIONS)):
        vertical, horizontal = int(ROW_STEP[direction] > 0), 2 + int(COL_STEP[direction] > 0)
        by_row = straight >> vertical & np.roll(straight, -ROW_STEP[direction], 0) >> horizontal & 1
        by_col = straight >> horizontal & np.roll(straight, -COL_STEP[direction], 1) >> vertical & 1
        allowed |= exits & (by_row & by_col if corners == "never" else by_row | by_col) << direction
    return allowed
