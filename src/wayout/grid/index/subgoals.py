"""The subgoal graph of a grid of one cost (Uras, Koenig and Hernández, 2013).

A subgoal is a cell at a wall's corner, where a shortest path may have to bend. Two cells *see* each
other if every order of the steps between them is open and passes no subgoal. Any shortest path can
be made of legs between cells that see each other, and that are subgoals but for its two ends.
"""

from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.grid.board import Board
from wayout.grid.index.runs import Runs, measure
from wayout.grid.index.turns import HORIZONTAL_PART, VERTICAL_PART, forcing
from wayout.grid.kernels.legs import measure_leg, sign
from wayout.grid.kernels.terrain import cell_of, col_of, row_of, spot_at
from wayout.grid.moves import (
    DOWN,
    DOWN_LEFT,
    DOWN_RIGHT,
    FIRST_DIAGONAL,
    LEFT,
    RIGHT,
    ROUND_DIAGONAL,
    UP,
    UP_LEFT,
    UP_RIGHT,
)

NONE = -1

# Lengths are whole numbers, in these parts of a step, so that their sums and ties are exact.
STRAIGHT = 1 << 29
ASLANT = int(ROUND_DIAGONAL * STRAIGHT)
_INVERSE = pow(ASLANT, -1, STRAIGHT)

# The direction with these signs, at 3 * (row + 1) + (col + 1).
_TOWARDS = (UP_LEFT, UP, UP_RIGHT, LEFT, NONE, RIGHT, DOWN_LEFT, DOWN, DOWN_RIGHT)

SLICE = 1 << 12


class Sights(NamedTuple):
    """What it takes to find the subgoals that a cell sees."""

    exits: NDArray[Any]  # Under 8 moves, which show the corners even if only 4 are allowed.
    runs: Runs
    node_at: NDArray[Any]  # For each cell, its subgoal's number or `NONE`.
    spots: NDArray[Any]  # For each subgoal.
    cell_steps: NDArray[Any]
    stride: int
    has_diagonals: bool

    @classmethod
    def of(cls, board: Board) -> "Sights":
        corners = board.corners if board.moves == 8 else "never"
        exits = board.exits_under(8, corners)
        stops = np.where(forcing(corners), np.uint8(0xFF), np.uint8(0))
        rows, stride = exits.shape
        runs = Runs.unmeasured(exits.shape)
        deque(measure(runs, exits, stops, range(1, rows - 1), range(1, stride - 1)), 0)
        cells = np.flatnonzero(stops[exits])
        node_at = np.full(exits.size, NONE, np.int32)
        node_at[cells] = np.arange(len(cells))
        spots = spot_at(*np.divmod(cells, stride))
        steps = board.exact.cell_steps
        return cls(exits.ravel(), runs, node_at, spots, steps, stride, board.moves == 8)

    @property
    def most_seen(self) -> int:
        return 8 * (max(self.stride, len(self.exits) // self.stride) + 1)

    @inline
    def cell_at(self, spot: int) -> int:
        return cell_of(spot, self.stride)

    @inline
    def look_round(self, cell: int, seen: NDArray[Any]) -> int:
        """List the subgoals that `cell` sees in `seen`, and return how many there are."""
        count = 0
        for side in range(UP if self.has_diagonals else LEFT, FIRST_DIAGONAL):
            run = self.runs.run(cell, side)
            if run > 0:
                seen[count] = self.node_at[unsigned(cell + run * self.cell_steps[side])]
                count += 1
        if self.has_diagonals:
            for spine in range(FIRST_DIAGONAL, 8):
                sides = VERTICAL_PART[spine], HORIZONTAL_PART[spine]
                count = self.look_along(cell, spine, sides, seen, count)
        else:
            for spine in range(UP, LEFT):
                count = self.look_along(cell, spine, (LEFT, RIGHT), seen, count)
        return count

    @inline
    def look_along(
        self, cell: int, spine: int, sides: tuple[int, int], seen: NDArray[Any], count: int
    ) -> int:
        """Walk one way, looking to two sides. A wall or a subgoal cuts short each later look."""
        one, other = sides
        reach_one, reach_other = (
            _clear(self.runs.run(cell, one)),
            _clear(self.runs.run(cell, other)),
        )
        while self.exits[cell] >> spine & 1:
            cell = unsigned(cell + self.cell_steps[spine])
            if self.node_at[cell] != NONE:
                seen[unsigned(count)] = self.node_at[cell]
                return count + 1
            reach_one, count = self.glance(cell, one, reach_one, seen, count)
            reach_other, count = self.glance(cell, other, reach_other, seen, count)
        return count

    @inline
    def glance(
        self, cell: int, side: int, reach: int, seen: NDArray[Any], count: int
    ) -> tuple[int, int]:
        run = self.runs.run(cell, side)
        if 0 < run <= reach:
            seen[unsigned(count)] = self.node_at[unsigned(cell + run * self.cell_steps[side])]
            count += 1
        return min(reach, _clear(run)), count

    @inline
    def is_one_leg(self, begin: int, end: int) -> bool:
        """Whether the leg between two spots is open. If so, no path is shorter."""
        cell = self.cell_at(begin)
        rows, cols = row_of(end) - row_of(begin), col_of(end) - col_of(begin)
        while rows != 0 or cols != 0:
            down, right = sign(rows), sign(cols) if self.has_diagonals or rows == 0 else 0
            direction = _TOWARDS[3 * (down + 1) + right + 1]
            if not self.exits[cell] >> direction & 1:
                return False
            cell = unsigned(cell + self.cell_steps[direction])
            rows, cols = rows - down, cols - right
        return True


@inline
def _clear(run: int) -> int:
    """How many cells along a run are open and not subgoals."""
    return run - 1 if run > 0 else -run


@inline
def leg_length(begin: int, end: int, has_diagonals: bool) -> int:
    steps, diagonals = measure_leg(begin, end, has_diagonals)
    return (steps - diagonals) * STRAIGHT + diagonals * ASLANT


@inline
def steps_in(length: int) -> tuple[int, int]:
    """How many steps a length is made of, and how many of them are diagonal.

    Only the diagonal ones leave a fraction, and no two counts of them leave the same.
    """
    diagonals = (length & (STRAIGHT - 1)) * _INVERSE & (STRAIGHT - 1)
    return (length - diagonals * ASLANT) // STRAIGHT + diagonals, diagonals


def degrees(sights: Sights, most_arcs: int) -> NDArray[np.int32] | None:
    """How many others each subgoal sees, or None if together that is more than `most_arcs`."""
    counts = np.zeros(len(sights.spots), np.int32)
    seen = np.empty(sights.most_seen, np.int32)
    for first in range(0, len(counts), SLICE):
        most_arcs -= _count_seen(sights, seen, counts, first, min(first + SLICE, len(counts)))
        if most_arcs < 0:
            return None
    return counts


@kernel
def _count_seen(
    sights: Sights, seen: NDArray[Any], counts: NDArray[Any], first: int, end: int
) -> int:
    total = 0
    for node in range(first, end):
        counts[node] = sights.look_round(sights.cell_at(sights.spots[node]), seen)
        total += counts[node]
    return total
