"""Breadth-first search of a whole 4-way grid, which needs neither priorities nor a goal test."""

from wayout._core.jit import kernel, unsigned
from wayout.grid.kernels.expansion import EXHAUSTED, NEEDS_ROOM, SLICE_SPENT, Progress
from wayout.grid.kernels.scratch import Scratch
from wayout.grid.kernels.terrain import Terrain
from wayout.grid.moves import FIRST_DIAGONAL
from wayout.search.frontiers import Line


@kernel
def flood(
    terrain: Terrain,
    reach: float,
    queue: Line,
    scratch: Scratch,
    progress: Progress,
    allowance: int,
) -> Progress:
    """Expand up to `allowance` more cells of `queue`, each step at the terrain's common cost.

    Whether a neighbour is new is as good as random, so that is worked out by arithmetic and no
    branch depends on it. The queue holds cells, and the scratch is one that was never used.
    """
    _, level, expanded, left_in_level, _ = progress
    marks, step = scratch.marks, terrain.common_cost
    for done in range(allowance + 1):
        if left_in_level == 0:
            level, left_in_level = level + 1, queue.size()
        if left_in_level == 0 or done == allowance or not queue.has_room(FIRST_DIAGONAL):
            break
        cell = unsigned(queue.pop())
        left_in_level -= 1
        scratch.cost_to[cell] = level * step
        exits = terrain.exits[cell] if (level + 1) * step <= reach else 0
        for direction in range(FIRST_DIAGONAL):
            neighbour = terrain.neighbour(cell, direction)
            is_new = exits >> direction & int(marks[neighbour] == 0)
            marks[neighbour] |= -is_new & (scratch.stamp | direction)
            queue.push_if(neighbour, is_new)
    outcome = EXHAUSTED if left_in_level == 0 else SLICE_SPENT if done == allowance else NEEDS_ROOM
    return outcome, level, expanded + done, left_in_level, 0
