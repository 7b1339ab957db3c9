"""The search loop: BFS, DFS, Dijkstra and A* are this one kernel with different frontiers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, lowest_bit, unsigned
from wayout.grid.kernels.goals import Goals, Horizon, LoneGoal
from wayout.grid.kernels.scratch import FROM_NOWHERE, Scratch
from wayout.grid.kernels.terrain import Terrain
from wayout.search.frontiers import Bands, Frontier

# Why the kernel returned.
AT_GOAL = 0
EXHAUSTED = 1
SLICE_SPENT = 2
NEEDS_ROOM = 3
NOT_BEGUN = 4
NEEDS_PAPER = 5

MOST_EXITS = 8
SLICE = 1 << 18  # Expansions that take a few hundredths of a second.
NO_TRACE = np.zeros(0, np.int64)

# A settled cell is opened again only for a way that is cheaper by more than rounding.
CLEARLY_LESS = 1 - 1e-13

# Why it returned, the spot it was at, cells expanded, cells waiting, and the most that ever waited.
Progress = tuple[int, int, int, int, int]


@inline
def not_begun(start: int) -> Progress:
    return NOT_BEGUN, start, 0, 1, 1


@kernel
def seed(
    terrain: Terrain, frontier: Frontier | Bands, scratch: Scratch, starts: NDArray[Any]
) -> Progress:
    """Begin a search that has no estimate from several distinct spots, for which there is room."""
    frontier.clear(0)
    for spot in starts:
        scratch.reach(terrain.cell_at(spot), FROM_NOWHERE, 0)
        frontier.push(spot, 0)
    return SLICE_SPENT, 0, 0, len(starts), len(starts)


@kernel
def expand(
    terrain: Terrain,
    goals: Goals | LoneGoal | Horizon,
    frontier: Frontier | Bands,
    scratch: Scratch,
    progress: Progress,
    allowance: int,
    trace: NDArray[Any],
) -> Progress:
    """Expand up to `allowance` more cells, and list them in `trace` unless that is empty.

    With an ordered frontier this is A* (Hart, Nilsson and Raphael, 1968), or Dijkstra's algorithm
    if the estimate is zero. Where the estimate is consistent, a settled cell's cost is final. With
    a queue or a stack, the first way found to a cell stands.
    """
    outcome, spot, expanded_before, waiting, peak = progress
    if outcome == NOT_BEGUN:
        scratch.reach(terrain.cell_at(spot), FROM_NOWHERE, 0)
        frontier.clear(goals.estimate(spot))
        frontier.push(spot, goals.estimate(spot))

    outcome, done = EXHAUSTED, 0
    while waiting > 0:
        if done == allowance or not frontier.has_room(MOST_EXITS):
            outcome = SLICE_SPENT if done == allowance else NEEDS_ROOM
            break
        spot = frontier.pop()
        cell = terrain.cell_at(spot)
        if frontier.is_ordered() and scratch.is_settled(cell):
            continue
        scratch.settle(cell)
        if len(trace):
            trace[unsigned(done)] = spot
        done += 1
        waiting -= 1
        if goals.includes(spot):
            outcome = AT_GOAL
            break

        cost_here = scratch.cost_to[cell]
        exits = _onward(terrain.exits[cell], scratch.entered_by(cell))
        while exits:
            direction = unsigned(lowest_bit(exits))
            exits &= exits - 1
            neighbour = terrain.neighbour(cell, direction)
            cost = cost_here + terrain.step_cost(cell, direction)
            if goals.is_too_far(cost):
                continue
            if not scratch.is_reached(neighbour):
                waiting += 1
            elif not (frontier.is_ordered() and cost < scratch.cost_to[neighbour]):
                continue
            elif scratch.is_settled(neighbour):
                if goals.is_consistent() or cost >= scratch.cost_to[neighbour] * CLEARLY_LESS:
                    continue
                waiting += 1
            scratch.reach(neighbour, direction, cost)
            next_spot = spot + terrain.spot_steps[direction]
            frontier.push(next_spot, cost + goals.estimate(next_spot))
            goals.foresee(next_spot)
        peak = max(peak, waiting)
    return outcome, spot, expanded_before + done, waiting, peak


@inline
def _onward(exits: int, entered_by: int) -> int:
    """The exits without the way back. In a corridor that leaves one, and nothing to mispredict."""
    return exits & ~(1 << (entered_by ^ 1))
