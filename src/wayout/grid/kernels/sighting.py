"""Paths at any angle: straight lines between the centres of cells that see each other."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, lowest_bit, unsigned
from wayout.grid.kernels.expansion import CLEARLY_LESS, MOST_EXITS, Progress
from wayout.grid.kernels.goals import Goals
from wayout.grid.kernels.leaping import leap
from wayout.grid.kernels.legs import draw_cell
from wayout.grid.kernels.scratch import FROM_NOWHERE, Scratch
from wayout.grid.kernels.terrain import Terrain, col_of, row_of
from wayout.grid.moves import DOWN, DOWN_LEFT, DOWN_RIGHT, LEFT, RIGHT, UP, UP_LEFT, UP_RIGHT
from wayout.search.frontiers import Heap

_DIAGONAL_OF = (UP_LEFT, UP_RIGHT, DOWN_LEFT, DOWN_RIGHT)


@inline
def sees(terrain: Terrain, begin: int, end: int) -> bool:
    """Whether each crossing from cell to cell, on the line between two spots, is an allowed step.

    Through a corner, that takes a diagonal step or both of the ways round.
    """
    rows, cols = row_of(end) - row_of(begin), col_of(end) - col_of(begin)
    vertical, horizontal = DOWN if rows > 0 else UP, RIGHT if cols > 0 else LEFT
    diagonal = _DIAGONAL_OF[2 * int(rows > 0) + int(cols > 0)]
    exits, rows, cols = terrain.exits, abs(rows), abs(cols)
    cell, last = terrain.cell_at(begin), terrain.cell_at(end)
    lead = cols - rows  # How much sooner the line meets the next column than the next row.
    while cell != last:
        if lead == 0:
            by_row = (
                exits[cell] >> vertical & exits[terrain.neighbour(cell, vertical)] >> horizontal
            )
            by_col = (
                exits[cell] >> horizontal & exits[terrain.neighbour(cell, horizontal)] >> vertical
            )
            if not (exits[cell] >> diagonal | by_row & by_col) & 1:
                return False
            cell, lead = terrain.neighbour(cell, diagonal), 2 * (cols - rows)
        else:
            direction = horizontal if lead > 0 else vertical
            if not exits[cell] >> direction & 1:
                return False
            cell = terrain.neighbour(cell, direction)
            lead += -2 * rows if lead > 0 else 2 * cols
    return True


@inline
def length_between(begin: int, end: int) -> float:
    rows, cols = row_of(end) - row_of(begin), col_of(end) - col_of(begin)
    return math.sqrt(rows * rows + cols * cols)


class Sighter(NamedTuple):
    """Theta* (Nash, Daniel, Koenig and Felner, 2007): A* that skips a parent if it can.

    No cell is settled at more than its cost by steps, so no path is longer than a grid path.
    """

    terrain: Terrain
    goals: Goals
    frontier: Heap
    scratch: Scratch
    parents: NDArray[Any]

    @inline
    def advance(self, progress: Progress, allowance: int, trace: NDArray[Any]) -> Progress:
        return leap(self, MOST_EXITS, progress, allowance, trace)

    @inline
    def branch(self, spot: int, cell: int) -> Any:
        terrain, scratch = self.terrain, self.scratch
        elder = cell if scratch.entered_by(cell) == FROM_NOWHERE else unsigned(self.parents[cell])
        elder_spot = terrain.spot_of(elder)
        reached, exits = 0, terrain.exits[cell]
        while exits:
            direction = unsigned(lowest_bit(exits))
            exits &= exits - 1
            neighbour = terrain.neighbour(cell, direction)
            next_spot = spot + terrain.spot_steps[direction]
            is_new = not scratch.is_reached(neighbour)
            to_beat = math.inf if is_new else scratch.cost_to[neighbour] * CLEARLY_LESS
            parent, cost = elder, scratch.cost_to[elder] + length_between(elder_spot, next_spot)
            if cost >= to_beat or (not is_new and scratch.is_settled(neighbour)):
                continue
            if not sees(terrain, elder_spot, next_spot):
                parent, cost = cell, scratch.cost_to[cell] + length_between(spot, next_spot)
            if cost < to_beat:
                scratch.reach(neighbour, direction, cost)
                self.parents[neighbour] = parent
                self.frontier.push(next_spot, cost + self.goals.estimate(next_spot))
                reached += int(is_new)
        return reached

    @inline
    def count_cells(self, end: int) -> int:
        count, cell = 1, self.terrain.cell_at(end)
        while self.scratch.entered_by(cell) != FROM_NOWHERE:
            count, cell = count + 1, unsigned(self.parents[cell])
        return count

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        cell = self.terrain.cell_at(end)
        length: float = self.scratch.cost_to[cell]
        for place in range(len(path) - 1, -1, -1):
            draw_cell(path, place, self.terrain.spot_of(cell))
            cell = unsigned(self.parents[cell])
        return self.terrain.common_cost * length


@kernel
def first_blocked(terrain: Terrain, spots: NDArray[Any]) -> int:
    """The place of the first spot that does not see the next, or of the last if all do."""
    place = 0
    while place + 1 < len(spots) and sees(terrain, spots[place], spots[place + 1]):
        place += 1
    return place


@kernel
def pull_taut(terrain: Terrain, spots: NDArray[Any]) -> int:
    """From each waypoint, skip to a far one in sight. Move those kept to the front, and count them.

    Doubling and then halving the skip finds the edge of what is in sight with few long looks.
    """
    kept, here, last = 1, 0, len(spots) - 1
    while here < last:
        seen, hidden = here + 1, last + 1
        while hidden - seen > 1:
            tried = min(2 * seen - here, last) if hidden > last else (seen + hidden) // 2
            if sees(terrain, spots[here], spots[tried]):
                seen = tried
            else:
                hidden = tried
        spots[kept] = spots[seen]
        kept, here = kept + 1, seen
    return kept
