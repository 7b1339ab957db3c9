"""Directions, and the rules that say which of them lead out of a cell."""

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]
Corners = Literal["never", "cut", "squeeze"]

# A direction is an index into these tuples, and a bit in a cell's byte of exits. Opposite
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
ROUND_DIAGONAL = float.fromhex("0x1.6A09E668p0")

# How many of the two cells beside a diagonal step must be open.
OPEN_SIDES_NEEDED: dict[Corners, int] = {"never": 2, "cut": 1, "squeeze": 0}


def without_thin_walls(
    exits: NDArray[np.uint8], walls: NDArray[np.uint8], corners: Corners
) -> NDArray[np.uint8]:
    """`exits`, less those that cross a wall between two cells. `walls` has a bit for each.

    A diagonal step goes round a post by one of two ways. No rule lets it pass if both are shut.
    """
    straight = exits & ~walls & np.uint8((1 << FIRST_DIAGONAL) - 1)
    allowed = straight.copy()
    for direction in range(FIRST_DIAGONAL, len(DIRECTIONS)):
        vertical, horizontal = int(ROW_STEP[direction] > 0), 2 + int(COL_STEP[direction] > 0)
        by_row = straight >> vertical & np.roll(straight, -ROW_STEP[direction], 0) >> horizontal & 1
        by_col = straight >> horizontal & np.roll(straight, -COL_STEP[direction], 1) >> vertical & 1
        allowed |= exits & (by_row & by_col if corners == "never" else by_row | by_col) << direction
    return allowed


def exits_of(is_open: NDArray[np.bool_], moves: int, corners: Corners) -> NDArray[np.uint8]:
    """A byte of allowed directions for each cell of `is_open` that is not on its rim."""
    rows, cols = is_open.shape
    opens = is_open.view(np.uint8)

    def neighbour(row_step: int, col_step: int) -> NDArray[Any]:
        return opens[1 + row_step : rows - 1 + row_step, 1 + col_step : cols - 1 + col_step]

    exits = np.zeros((rows - 2, cols - 2), np.uint8)
    for direction in range(moves):
        row_step, col_step = ROW_STEP[direction], COL_STEP[direction]
        allowed = neighbour(row_step, col_step)
        if direction >= FIRST_DIAGONAL:
            open_sides = neighbour(row_step, 0) + neighbour(0, col_step)
            allowed = allowed & (open_sides >= OPEN_SIDES_NEEDED[corners])
        exits |= allowed * np.uint8(1 << direction)
    exits *= neighbour(0, 0)
    return exits
