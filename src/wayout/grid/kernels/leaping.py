"""A* for the finders whose moves are longer than a step, and which note each cell's parent.

Unlike `expand`, it always has a heap, follows no links and never opens a cell again.
"""

from typing import Any

from numpy.typing import NDArray

from wayout._core.jit import inline, unsigned
from wayout.grid.kernels.expansion import (
    AT_GOAL,
    EXHAUSTED,
    NEEDS_ROOM,
    NOT_BEGUN,
    SLICE_SPENT,
    Progress,
)
from wayout.grid.kernels.scratch import FROM_NOWHERE


@inline
def leap(
    leaper: Any, most_pushes: int, progress: Progress, allowance: int, trace: NDArray[Any]
) -> Progress:
    """As `expand`. `leaper.branch` makes a cell's moves, and counts the new cells reached."""
    terrain, frontier, scratch = leaper.terrain, leaper.frontier, leaper.scratch
    outcome, spot, expanded_before, waiting, peak = progress
    if outcome == NOT_BEGUN:
        scratch.reach(terrain.cell_at(spot), FROM_NOWHERE, 0)
        frontier.clear(leaper.goals.estimate(spot))
        frontier.push(spot, leaper.goals.estimate(spot))

    outcome, done = EXHAUSTED, 0
    while waiting > 0:
        if done == allowance or not frontier.has_room(most_pushes):
            outcome = SLICE_SPENT if done == allowance else NEEDS_ROOM
            break
        spot = frontier.pop()
        cell = terrain.cell_at(spot)
        if scratch.is_settled(cell):
            continue
        scratch.settle(cell)
        if len(trace):
            trace[unsigned(done)] = spot
        done += 1
        waiting -= 1
        if leaper.goals.includes(spot):
            outcome = AT_GOAL
            break

        waiting += leaper.branch(spot, cell)
        peak = max(peak, waiting)
    return outcome, spot, expanded_before + done, waiting, peak
