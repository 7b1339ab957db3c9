"""What a game, a robot and a terrain study do besides a plain search."""

from collections.abc import Callable, Iterator
from statistics import mean

import numpy as np
from scipy import ndimage

import wayout
from benchmarks.grids import EIGHT_MAPS, scenarios
from benchmarks.harness import Figure, duration, race, require, versus
from benchmarks.memory import bytes_used


def a_door_each_frame(side: int) -> Callable[[], None]:
    grid, middle = wayout.Grid(np.ones((side, side), bool), moves=8), side // 2

    def frames() -> None:
        for frame in range(500):
            grid[middle, middle] = frame % 2
            wayout.solve(grid, (middle, middle - 5), (middle, middle + 5))

    return frames


def game() -> Iterator[Figure]:
    large, small = race(a_door_each_frame(4096), a_door_each_frame(64))
    work = "an edit and a short query, 4096x4096 / 64x64"
    yield Figure(work, large / small, at_most=2, detail=duration(large / 500))


def robot() -> Iterator[Figure]:
    is_open = np.isfinite(scenarios("Berlin_0_1024")[0])
    grid = wayout.Grid(is_open)

    def theirs() -> np.ndarray:
        return ndimage.distance_transform_edt(is_open) > 7.5

    require(np.array_equal(np.isfinite(grid.inflate(7.5).costs), theirs()), "inflate")
    yield versus(
        "inflate vs SciPy's transform, 1024x1024", *race(lambda: grid.inflate(7.5), theirs)
    )

    results = []
    for name in EIGHT_MAPS:
        costs, pairs = scenarios(name, 20)
        grid = wayout.Grid(costs, moves=8)
        for pair in pairs:
            steps, theta = (wayout.solve(grid, *pair, algorithm=way) for way in ("astar", "theta"))
            results.append((steps, grid.smooth(steps), theta))
    for place, name in ((1, "A* and smooth"), (2, "theta")):
        share = mean(each[place].cost / each[0].cost for each in results if each[0].cost)
        slowness = sum(each[place].seconds for each in results) / sum(
            each[0].seconds for each in results
        )
        detail = f"in {slowness:.2f} of its time"
        yield Figure(
            f"{name}: length / A*'s, the eight maps", 100 * share, "%", at_most=100, detail=detail
        )


def terrain() -> Iterator[Figure]:
    make = "costs = np.random.default_rng(0).random(({0}, {0}), np.float32); costs += 1\n"
    make += "grid = wayout.Grid(costs, moves=8, edge_cost='mean', cell_size=30)\n"
    warm_up, large = make.format(9) + "wayout.solve(grid, (0, 0), (8, 8))\n", make.format(10_000)
    _, peak = bytes_used(warm_up, large + "assert wayout.solve(grid, (0, 0), (9999, 9999))")
    yield Figure("10,000x10,000 float32, corner to corner", peak / 1e8, "B/cell", at_most=24)
    _, peak = bytes_used(warm_up + large, "assert wayout.solve(grid, (5000, 5000), (5020, 5020))")
    yield Figure("the same, a query between near cells", peak / 1e8, "B/cell", at_most=0.5)


def run() -> Iterator[Figure]:
    yield from game()
    yield from robot()
    yield from terrain()
