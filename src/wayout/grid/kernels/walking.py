"""The search that goes from cell to cell."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from wayout._core.jit import inline
from wayout.grid.kernels.expansion import Progress, expand
from wayout.grid.kernels.legs import draw_cell, true_length
from wayout.grid.kernels.links import Links, NoLinks
from wayout.grid.kernels.scratch import BY_LINK, FROM_NOWHERE, Scratch
from wayout.grid.kernels.terrain import MIXED, Terrain, spot_at
from wayout.grid.moves import FIRST_DIAGONAL
from wayout.search.frontiers import Frontier


class Walker(NamedTuple):
    """BFS, DFS, Dijkstra or A*, as its frontier and its goals' estimate make it."""

    terrain: Terrain
    links: Links | NoLinks
    true_lengths: NDArray[Any]
    goals: Any
    frontier: Frontier
    scratch: Scratch

    @inline
    def aimed_at(self, goal: NDArray[Any], searches: int) -> "Walker":
        goals, scratch = self.goals.moved_to(goal), self.scratch.later(searches)
        return Walker(self.terrain, self.links, self.true_lengths, goals, self.frontier, scratch)

    @inline
    def advance(self, progress: Progress, allowance: int, trace: NDArray[Any]) -> Progress:
        terrain, links, _, goals, frontier, scratch = self
        return expand(terrain, links, goals, frontier, scratch, progress, allowance, trace)

    @inline
    def cell_before(self, cell: int) -> Any:
        direction = self.scratch.entered_by(cell)
        if self.links.widest() and direction == BY_LINK:
            return self.terrain.cell_at(self.links.way_into(cell)[0])
        return self.terrain.neighbour(cell, direction ^ 1)

    @inline
    def count_cells(self, end: int) -> int:
        cell, count = self.terrain.cell_at(end), 1
        while self.scratch.entered_by(cell) != FROM_NOWHERE:
            cell = self.cell_before(cell)
            count += 1
        return count

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        terrain, links, scratch = self.terrain, self.links, self.scratch
        spot, diagonals = end, 0
        for place in range(len(path) - 1, 0, -1):
            draw_cell(path, place, spot)
            direction = scratch.entered_by(terrain.cell_at(spot))
            if links.widest() and direction == BY_LINK:
                spot = links.way_into(terrain.cell_at(spot))[0]
            else:
                spot -= terrain.spot_steps[direction]
            diagonals += direction >= FIRST_DIAGONAL
        draw_cell(path, 0, spot)
        if terrain.common_cost != MIXED:
            return terrain.common_cost * true_length(len(path) - 1, diagonals)

        # Summed from the start, floats round as they do for anyone who adds up the steps.
        cost, cell = 0.0, terrain.cell_at(spot)
        for place in range(1, len(path)):
            entered = terrain.cell_at(spot_at(path[place, 0] + 1, path[place, 1] + 1))
            direction = scratch.entered_by(entered)
            if links.widest() and direction == BY_LINK:
                cost += links.way_into(entered)[1]
            else:
                cost += self.true_lengths[direction] * terrain.price(cell, direction)
            cell = entered
        return cost
