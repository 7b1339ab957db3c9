"""Open maps: rooms, rocks, caves and terrain. Each gives costs with no border, and 0 for a wall."""

import numpy as np
from numpy.typing import NDArray

from wayout.grid.generators.rng import StableRNG
from wayout.grid.model import Grid
from wayout.search.solver import solve

ASPHALT, SAND, SWAMP = 1, 2, 3

Costs = NDArray[np.uint8]

_DIGGING_COST = 25
_CAVE_ROUNDS = 4


def empty(rows: int, cols: int, density: float, rng: StableRNG) -> Costs:
    return np.ones((rows, cols), np.uint8)


def no_exit(rows: int, cols: int, density: float, rng: StableRNG) -> Costs:
    costs = np.ones((rows, cols), np.uint8)
    if cols > 2:
        costs[:, cols // 2] = 0
    else:
        costs[rows // 2] = 0
    return costs


def obstacles(rows: int, cols: int, density: float, rng: StableRNG) -> Costs:
    return _with_corners_connected(~rng.scatter(rows, cols, density))


def caves(rows: int, cols: int, density: float, rng: StableRNG) -> Costs:
    """A cellular automaton: a cell becomes rock if most of the nine round it are."""
    rock = rng.scatter(rows, cols, density)
    for _ in range(_CAVE_ROUNDS):
        padded = np.pad(rock, 1, mode="edge").view(np.uint8)
        threes = padded[:-2] + padded[1:-1] + padded[2:]
        rock = threes[:, :-2] + threes[:, 1:-1] + threes[:, 2:] >= 5
    return _with_corners_connected(~rock)


def terrain(rows: int, cols: int, density: float, rng: StableRNG) -> Costs:
    """Patches of swamp, edged with sand, among asphalt and rocks."""
    patch = min(max(round(max(rows, cols) ** 0.5), 2), 40)
    wetness = 3 * _smooth_noise(rows, cols, patch, rng) + _smooth_noise(rows, cols, patch // 2, rng)
    levels = np.sort(wetness[:: rows // 200 + 1, :: cols // 200 + 1], axis=None)
    costs = np.full((rows, cols), ASPHALT, np.uint8)
    costs[wetness > levels[len(levels) * 4 // 10]] = SAND
    costs[wetness > levels[len(levels) * 7 // 10]] = SWAMP
    costs[0, 0] = costs[-1, -1] = ASPHALT
    return costs * obstacles(rows, cols, density, rng)


def _smooth_noise(rows: int, cols: int, spacing: int, rng: StableRNG) -> NDArray[np.int32]:
    """Random heights every `spacing` cells with straight slopes between, in whole numbers."""
    shape = rows // spacing + 2, cols // spacing + 2
    heights = (rng.words(shape[0] * shape[1]) >> 24).astype(np.int32).reshape(shape)
    for size in (rows, cols):
        knot, past = np.divmod(np.arange(size, dtype=np.int32), spacing)
        heights = (heights[knot].T * (spacing - past) + heights[knot + 1].T * past) // spacing
    return heights


def _with_corners_connected(is_open: NDArray[np.bool_]) -> Costs:
    """Connect the top left and bottom right corners, removing few walls."""
    costs = np.where(is_open, np.uint8(1), np.uint8(_DIGGING_COST))
    way = solve(Grid(costs), (0, 0), (costs.shape[0] - 1, costs.shape[1] - 1), algorithm="astar")
    is_open[tuple(np.asarray(way.path).T)] = True
    return is_open.astype(np.uint8)
