"""Breadth-first search of a whole 4-way grid of one cost.

Its wave crosses a cache line and a page at every cell, so it works in one array, of *levels*: the
number of cells on the way from a start. Costs and directions follow from those.
"""

import math
from typing import Any

from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.grid.kernels.expansion import EXHAUSTED, NEEDS_ROOM, SLICE_SPENT, Progress
from wayout.grid.kernels.scratch import FROM_NOWHERE, Scratch
from wayout.grid.kernels.terrain import Terrain
from wayout.grid.moves import DOWN, FIRST_DIAGONAL, LEFT, RIGHT, UP
from wayout.search.frontiers import FRONT, SIZE, Line

DRY = 0
AT_START = 1
DAM = 0xFFFF_FFFF  # A wall's level.


@kernel
def flood(
    terrain: Terrain,
    reach: float,
    queue: Line,
    levels: NDArray[Any],
    progress: Progress,
    allowance: int,
) -> Progress:
    """Expand up to `allowance` more cells. The queue's ends stay in registers meanwhile."""
    _, _, expanded, _, _ = progress
    cells, wrap, stride = queue.entries, len(queue.entries) - 1, terrain.stride
    first = front = queue.counters[FRONT]
    back = front + queue.counters[SIZE]
    while front < back and front - first < allowance and back - front + FIRST_DIAGONAL < wrap:
        cell = cells[unsigned(front & wrap)]
        front += 1
        level = levels[unsigned(cell)]
        if level * terrain.common_cost > reach:
            continue
        for neighbour in (cell - stride, cell + stride, cell - 1, cell + 1):
            if levels[unsigned(neighbour)] == DRY:
                levels[unsigned(neighbour)] = level + 1
                cells[unsigned(back & wrap)] = neighbour
                back += 1
    queue.counters[FRONT], queue.counters[SIZE] = front & wrap, back - front
    outcome = SLICE_SPENT if front - first == allowance else NEEDS_ROOM
    return EXHAUSTED if front == back else outcome, 0, expanded + front - first, back - front, 0


@kernel
def write_costs(levels: NDArray[Any], step: float, cost_to: NDArray[Any]) -> None:
    for cell in range(len(levels)):
        cost_to[cell] = (levels[cell] - AT_START) * step if _is_wet(levels[cell]) else math.inf


@kernel
def write_marks(levels: NDArray[Any], stride: int, scratch: Scratch) -> None:
    """Give each cell the direction from a neighbour that is one level lower."""
    above, left, here = levels, levels[stride - 1 :], levels[stride:]
    below, marks = levels[2 * stride :], scratch.marks[stride:]
    for cell in range(len(below)):
        level = here[cell]
        direction = UP if below[cell] == level - 1 else LEFT
        direction = RIGHT if left[cell] == level - 1 else direction
        direction = DOWN if above[cell] == level - 1 else direction
        direction = FROM_NOWHERE if level == AT_START else direction
        marks[cell] = (scratch.stamp | direction) * _is_wet(level)


@inline
def _is_wet(level: int) -> int:
    return int(level != DRY) & int(level != DAM)
