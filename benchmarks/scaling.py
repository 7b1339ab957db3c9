"""How time and memory grow with the map."""

from collections.abc import Iterator

import numpy as np

import wayout
from benchmarks.grids import Pair, random_pairs
from benchmarks.harness import Figure, duration, race, require, timed
from benchmarks.memory import bytes_used

SIDES = (512, 1024, 2048, 4096, 8192)
QUERIES = 20


def town(side: int) -> np.ndarray:
    """Open ground with a quarter of its 16x16 plots built on."""
    is_open = np.random.default_rng(side).random((side // 16,) * 2) > 0.25
    return is_open.repeat(16, 0).repeat(16, 1)


def a_query(grid: wayout.Grid, pairs: list[Pair], algorithm: str) -> tuple[list[float], float]:
    def work() -> list[float]:
        return [wayout.solve(grid, *pair, algorithm=algorithm).cost for pair in pairs]

    return work(), race(work, rounds=2)[0] / len(pairs)


def measure(side: int) -> Figure:
    is_open = town(side)
    grid = wayout.Grid(is_open, moves=8)
    field = wayout.distances(grid, np.argwhere(is_open[: side // 2, : side // 2])[-1])
    pairs = random_pairs(np.asarray(field), QUERIES)
    spreading = timed(lambda: wayout.distances(grid, pairs[0][0]))[1]
    costs, astar = a_query(grid, pairs, "astar")
    jumped, jps = a_query(grid, pairs, "jps")
    preparing = timed(grid.prepare)[1]
    climbed, prepared = a_query(grid, pairs, "auto")
    require(np.allclose(costs, jumped) and np.allclose(costs, climbed), f"{side}x{side}")
    kept, peak = bytes_used(
        "from benchmarks.scaling import town\n"
        f"wayout.Grid(town(512), moves=8).prepare(); is_open = town({side})",
        "grid = wayout.Grid(is_open, moves=8); grid.prepare()",
    )
    times = zip(
        ("A*", "JPS", "prepared", "prepare()", "field"),
        map(duration, (astar, jps, prepared, preparing, spreading)),
        strict=True,
    )
    detail = f"{peak / side**2:.0f} at the peak; " + ", ".join(map(" ".join, times))
    return Figure(f"{side}x{side}, prepared", kept / side**2, "B/cell", at_most=100, detail=detail)


def run() -> Iterator[Figure]:
    measure(256)
    yield from map(measure, SIDES)
