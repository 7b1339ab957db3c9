"""The search loop: BFS, DFS, Dijkstra and A* are this one kernel with different frontiers."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, lowest_bit, unsigned
from wayout.grid.kernels.links import Links, NoLinks
from wayout.grid.kernels.scratch import BY_LINK, FROM_NOWHERE, Scratch
from wayout.grid.kernels.terrain import Terrain
from wayout.search.frontiers import Bands, Frontier

# Why the kernel returned.
AT_GOAL = 0
EXHAUSTED = 1
SLICE_SPENT = 2
NEEDS_ROOM = 3
NOT_BEGUN = 4
NEEDS_PAPER = 5

# What a new way to a cell does. The last two are also how many more cells then wait.
NO_BETTER, IMPROVES, OPENS = -1, 0, 1

MOST_EXITS = 8
SLICE = 1 << 18  # Expansions that take a few hundredths of a second.
NO_TRACE = np.zeros(0, np.int64)

# A settled cell is opened again only for a way that is cheaper by more than rounding.
CLEARLY_LESS = 1 - 1e-13

# Why it returned, the spot it was at, cells expanded, cells waiting, and the most that ever waited.
Progress = tuple[int, int, int, int, int]
AnyGoals = Any  # One of the records that goals.py describes.


@inline
def not_begun(start: int) -> Progress:
    return NOT_BEGUN, start, 0, 1, 1


@kernel
def seed(
    terrain: Terrain,
    frontier: Frontier | Bands,
    scratch: Scratch,
    starts: NDArray[Any],
    costs: NDArray[Any],
) -> Progress:
    """Begin a search that has no estimate from several distinct spots, for which there is room."""
    frontier.clear(0)
    for start in range(len(starts)):
        scratch.reach(terrain.cell_at(starts[start]), FROM_NOWHERE, costs[start])
        frontier.push(starts[start], costs[start])
    return SLICE_SPENT, 0, 0, len(starts), len(starts)


@kernel
def expand(
    terrain: Terrain,
    links: Links | NoLinks,
    goals: AnyGoals,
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

    outcome, done, most_links = EXHAUSTED, 0, links.widest()
    while waiting > 0:
        if done == allowance or not frontier.has_room(MOST_EXITS + most_links):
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
            verdict = _judge(goals, frontier, scratch, neighbour, cost)
            if verdict != NO_BETTER:
                scratch.reach(neighbour, direction, cost)
                _queue(goals, frontier, spot + terrain.spot_steps[direction], cost)
                waiting += verdict

        first_link, end_link = links.out_of(cell, spot) if most_links else (0, 0)
        for link in range(first_link, end_link):
            head, fare = links.follow(link, terrain)
            beyond, cost_there = terrain.cell_at(head), cost_here + fare
            verdict = _judge(goals, frontier, scratch, beyond, cost_there)
            if verdict != NO_BETTER and fare < math.inf:
                scratch.reach(beyond, BY_LINK, cost_there)
                links.take(link, beyond)
                _queue(goals, frontier, head, cost_there)
                waiting += verdict
        peak = max(peak, waiting)
    return outcome, spot, expanded_before + done, waiting, peak


@inline
def _judge(
    goals: AnyGoals, frontier: Frontier | Bands, scratch: Scratch, cell: int, cost: float
) -> int:
    """What a way to a cell at this cost does to the frontier."""
    if goals.is_too_far(cost):
        return NO_BETTER
    if not scratch.is_reached(cell):
        return OPENS
    if not (frontier.is_ordered() and cost < scratch.cost_to[cell]):
        return NO_BETTER
    if not scratch.is_settled(cell):
        return IMPROVES
    may_reopen = not goals.is_consistent() and cost < scratch.cost_to[cell] * CLEARLY_LESS
    return OPENS if may_reopen else NO_BETTER


@inline
def _queue(goals: AnyGoals, frontier: Frontier | Bands, spot: int, cost: float) -> None:
    frontier.push(spot, cost + goals.estimate(spot))
    goals.foresee(spot)


@inline
def _onward(exits: int, entered_by: int) -> int:
    """The exits without the way back. In a corridor that leaves one, and nothing to mispredict."""
    return exits & ~(1 << (entered_by ^ 1))
