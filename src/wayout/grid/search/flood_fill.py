"""Breadth-first search of a whole grid with 4 moves, one cost and no thin walls.

Its wavefront touches a new cache line at almost every cell, so it works in a single array, of
*levels*: the number of cells on the path from a start. Costs and directions follow from those.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, unsigned
from wayout.grid.costs import is_open
from wayout.grid.moves import DOWN, FIRST_DIAGONAL, LEFT, RIGHT, UP
from wayout.grid.terrain import Terrain
from wayout.search.budget import Budget
from wayout.search.kernels.frontiers.deque import Deque
from wayout.search.kernels.nodes import START, NodeStore
from wayout.search.kernels.progress import EXHAUSTED, NEEDS_ROOM, RUNNING, Progress
from wayout.search.kernels.slices import run_in_slices
from wayout.search.result import Status

# Special levels.
UNREACHED = 0
AT_START = 1
WALL = 0xFFFF_FFFF


def flood_fill(
    terrain: Terrain, starts: NDArray[np.int64], max_cost: float, budget: Budget, progress: Progress
) -> NDArray[np.uint32]:
    """Each node's level, from some distinct packed cells. Past the budget, raise `LimitError`."""
    levels: NDArray[np.uint32] = np.multiply(~is_open(terrain.costs), WALL, dtype=np.uint32)
    queue = Deque.empty(newest_first=False)
    while not queue.has_room(len(starts)):
        queue.grow()
    queue.entries[: len(starts)] = nodes = terrain.node_of(starts)
    queue.size, levels[nodes] = len(starts), AT_START

    def advance(allowance: int) -> None:
        _flood(terrain, max_cost, queue, levels, progress, allowance)

    def make_room() -> bool:
        queue.grow()
        return True

    if run_in_slices(advance, make_room, progress, budget) is Status.GAVE_UP:
        raise budget.error()
    return levels


@kernel
def _flood(
    terrain: Terrain,
    max_cost: float,
    queue: Deque,
    levels: NDArray[Any],
    progress: Progress,
    allowance: int,
) -> None:
    entries, wrap, stride = queue.entries, len(queue.entries) - 1, terrain.stride
    first = front = queue.front
    back = front + queue.size
    while front < back and front - first < allowance and back - front + FIRST_DIAGONAL < wrap:
        node = entries[unsigned(front & wrap)]
        front += 1
        level = levels[unsigned(node)]
        if level * terrain.common_cost > max_cost:
            continue
        for neighbour in (node - stride, node + stride, node - 1, node + 1):
            if levels[unsigned(neighbour)] == UNREACHED:
                levels[unsigned(neighbour)] = level + 1
                entries[unsigned(back & wrap)] = neighbour
                back += 1
    queue.front, queue.size = front & wrap, back - front
    progress.expanded += front - first
    progress.outcome = RUNNING if front - first == allowance else NEEDS_ROOM
    if front == back:
        progress.outcome = EXHAUSTED


@kernel
def write_costs(levels: NDArray[Any], step: float, costs: NDArray[Any]) -> None:
    for node in range(len(levels)):
        costs[node] = (levels[node] - AT_START) * step if _is_reached(levels[node]) else math.inf


@kernel
def write_marks(levels: NDArray[Any], stride: int, nodes: NodeStore) -> None:
    """Give each node the move from a neighbour that is one level lower."""
    above, left, here = levels, levels[stride - 1 :], levels[stride:]
    below, marks = levels[2 * stride :], nodes.marks[stride:]
    for node in range(len(below)):
        level = here[node]
        move = UP if below[node] == level - 1 else LEFT
        move = RIGHT if left[node] == level - 1 else move
        move = DOWN if above[node] == level - 1 else move
        move = START if level == AT_START else move
        marks[node] = (nodes.stamp | move) * _is_reached(level)


@inline
def _is_reached(level: int) -> int:
    return int(level != UNREACHED) & int(level != WALL)
