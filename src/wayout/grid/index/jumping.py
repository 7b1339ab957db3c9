"""Jump point search, with its straight jumps looked up in a table (Harabor and Grastien, 2014)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, lowest_bit, prefetch, unsigned
from wayout.grid.index.runs import Runs
from wayout.grid.index.turns import BYTES, HORIZONTAL_PART, VERTICAL_PART
from wayout.grid.kernels.expansion import Progress
from wayout.grid.kernels.goals import Goals, LoneOctileGoal
from wayout.grid.kernels.leaping import leap
from wayout.grid.kernels.legs import draw_cell, draw_leg, measure_leg, true_length
from wayout.grid.kernels.scratch import FROM_NOWHERE, Scratch
from wayout.grid.kernels.terrain import Terrain
from wayout.grid.moves import FIRST_DIAGONAL, ROUND_DIAGONAL
from wayout.search.frontiers import Heap

# A diagonal is followed so far and then queued, or a short search would cross the whole of an open
# map (Sturtevant and Rabin, 2016).
LONGEST_DIAGONAL = 32

MOST_PUSHES = 8 * LONGEST_DIAGONAL + 8

UNTRACED = np.zeros(0, np.uint32)


class JumpTable(NamedTuple):
    runs: Runs
    forcing: NDArray[Any]
    ways_on: NDArray[Any]


class Jumper(NamedTuple):
    """A* over jump points: cells where a wall may force a shortest path to turn.

    A move is a leg: any number of diagonal steps, then a straight jump. The bend is not queued.
    """

    terrain: Terrain
    table: JumpTable
    goals: Goals | LoneOctileGoal
    frontier: Heap
    scratch: Scratch
    parents: NDArray[Any]
    first_parents: NDArray[Any]  # For a drawing of the frontier, or else `UNTRACED`.

    @inline
    def aimed_at(self, goal: NDArray[Any], searches: int) -> "Jumper":
        goals, scratch = self.goals.moved_to(goal), self.scratch.later(searches)
        terrain, table, _, frontier, _, parents, first_parents = self
        return Jumper(terrain, table, goals, frontier, scratch, parents, first_parents)

    @inline
    def advance(self, progress: Progress, allowance: int, trace: NDArray[Any]) -> Progress:
        return leap(self, MOST_PUSHES, progress, allowance, trace)

    @inline
    def branch(self, spot: int, cell: int) -> Any:
        reached, cost = 0, self.scratch.cost_to[cell]
        ways = self.table.ways_on[BYTES * self.scratch.entered_by(cell) + self.terrain.exits[cell]]
        while ways:
            direction = unsigned(lowest_bit(ways))
            ways &= ways - 1
            if direction < FIRST_DIAGONAL:
                reached += self.jump(cell, spot, cell, direction, cost)
            else:
                reached += self.jump_aslant(spot, cell, direction, cost)
        return reached

    @inline
    def jump(self, parent: int, spot: int, cell: int, direction: int, cost: float) -> Any:
        """Go straight to the next jump point or goal, if there is one. Return 1 if it is new."""
        run = self.table.runs.run(cell, direction)
        steps = self.goals.steps_along(spot, direction, abs(run)) or run
        if steps <= 0:
            return 0
        landing = spot + steps * self.terrain.spot_steps[direction]
        return self.relax(parent, landing, direction, cost + steps)

    @inline
    def jump_aslant(self, spot: int, cell: int, direction: int, cost: float) -> Any:
        """Follow a diagonal, jumping to each side. Return how many new cells that reaches."""
        parent, reached, steps = cell, 0, 0
        vertical, horizontal = VERTICAL_PART[direction], HORIZONTAL_PART[direction]
        while self.terrain.exits[cell] >> direction & 1:
            cell = self.terrain.neighbour(cell, direction)
            spot += self.terrain.spot_steps[direction]
            cost += ROUND_DIAGONAL
            steps += 1
            is_forced = self.table.forcing[self.terrain.exits[cell]] >> direction & 1
            if is_forced or steps == LONGEST_DIAGONAL or self.goals.includes(spot):
                return reached + self.relax(parent, spot, direction, cost)
            reached += self.jump(parent, spot, cell, vertical, cost)
            reached += self.jump(parent, spot, cell, horizontal, cost)
        return reached

    @inline
    def relax(self, parent: int, spot: int, direction: int, cost: float) -> int:
        scratch, cell = self.scratch, self.terrain.cell_at(spot)
        is_new = not scratch.is_reached(cell)
        if is_new or (cost < scratch.cost_to[cell] and not scratch.is_settled(cell)):
            scratch.reach(cell, direction, cost)
            self.parents[cell] = parent
            if len(self.first_parents) and is_new:
                self.first_parents[cell] = parent
            self.frontier.push(spot, cost + self.goals.estimate(spot))
            # What its expansion will read is far from here, so send for that now.
            prefetch(self.table.runs.steps, FIRST_DIAGONAL * cell)
            prefetch(self.terrain.exits, cell)
        return int(is_new)

    @inline
    def count_cells(self, end: int) -> int:
        count, cell = 1, self.terrain.cell_at(end)
        while self.scratch.entered_by(cell) != FROM_NOWHERE:
            cell = self.parents[cell]
            begin = self.terrain.spot_of(cell)
            count += measure_leg(begin, end, True)[0]
            end = begin
        return count

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        place, diagonals, cell = len(path) - 1, 0, self.terrain.cell_at(end)
        while place > 0:
            cell = self.parents[cell]
            begin = self.terrain.spot_of(cell)
            steps, aslant = measure_leg(begin, end, True)
            place, diagonals = place - steps, diagonals + aslant
            if is_wanted:
                draw_leg(path, place, begin, end, True)
            end = begin
        draw_cell(path, 0, end)
        return self.terrain.common_cost * true_length(len(path) - 1, diagonals)
