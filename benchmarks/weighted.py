"""`"auto"` with no `prepare()` on maps whose cells differ in cost, beside pyastar2d."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import ndimage

import wayout
from benchmarks.grids import pyastar_on, random_pairs, rough, scenarios
from benchmarks.harness import Figure, overall, race, require, versus

SIZE = 512


def smooth_noise(seed: int) -> np.ndarray:
    """From 0 to 1."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((SIZE, SIZE)), 8)
    return (noise - noise.min()) / np.ptp(noise)


def costmap(name: str) -> np.ndarray:
    """A map whose open cells cost more the nearer they are to a wall."""
    is_open = np.isfinite(scenarios(name)[0])
    return np.where(is_open, 1 + 9 * np.exp(-ndimage.distance_transform_edt(is_open) / 4), np.inf)


def weighted_maps() -> Iterator[tuple[str, np.ndarray]]:
    yield "costmap", costmap("Aftershock")
    noise = smooth_noise(1)
    yield "terrain", 1.0 + np.digitize(noise, np.quantile(noise, [1 / 3, 2 / 3]))
    yield "raster", 1 + 20 * smooth_noise(2) ** 2
    yield "noise", rough(SIZE)


def beside_pyastar(name: str, costs: np.ndarray, moves: int) -> Figure:
    grid = wayout.Grid(costs, moves=moves)
    # Pairs with no path are left out, since a grid soon learns to answer those without a search.
    solved = [(pair, wayout.solve(grid, *pair, algorithm="astar")) for pair in random_pairs(costs)]
    pairs = [pair for pair, result in solved if result]
    for pair, expected in solved:
        cost = wayout.solve(grid, *pair).cost
        require(math.isclose(cost or 0, expected.cost or 0, rel_tol=1e-9), f"{name} {pair}")
    times = race(
        lambda: [wayout.solve(grid, *pair) for pair in pairs],
        pyastar_on(costs, moves, pairs),
        rounds=3,
    )
    return versus(f"  {name}, {moves}-way", *(time / len(pairs) for time in times), at_least=1.6)


def run() -> Iterator[Figure]:
    figures = []
    for name, costs in weighted_maps():
        for moves in (4, 8):
            figures.append(beside_pyastar(name, costs, moves))
            yield figures[-1]
    yield overall("auto vs pyastar2d, the weighted maps", figures, at_least=2.5)
