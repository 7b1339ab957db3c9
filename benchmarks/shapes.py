"""Volumes, hex maps, slopes and turns, beside dijkstra3d and w9-pathfinding, which are both C++."""

import math
from collections.abc import Iterator

import dijkstra3d
import numpy as np
from scipy.ndimage import gaussian_filter
from w9_pathfinding import envs, pf

import wayout
from benchmarks.grids import random_pairs, rough, scenarios
from benchmarks.harness import Figure, data_folder, duration, race, require, versus
from benchmarks.memory import bytes_used

VOXEL_QUERIES = 60
SIDE = 128

_FIELD = f"""
small = np.random.default_rng(0).random((40, 40, 40), np.float32)
wayout.distances(wayout.Grid(small, moves=26), (0, 0, 0))
costs = np.random.default_rng(0).random(({SIDE},) * 3, np.float32) + np.float32(1e-6)
"""


def voxel_scenarios(name: str) -> Figure:
    """dijkstra3d's steps are all 1 long, so it is a yardstick for time alone."""
    folder = data_folder() / "voxels"
    grid, rows = wayout.load(folder / name), np.loadtxt(folder / f"{name}.3dscen", skiprows=2)
    rows = rows[np.linspace(0, len(rows) - 1, VOXEL_QUERIES, dtype=int)]
    pairs = [(tuple(row[:3]), tuple(row[3:])) for row in rows[:, :6].astype(int).tolist()]
    costs = [wayout.solve(grid, *pair).cost for pair in pairs]
    require(np.allclose(costs, rows[:, 6], atol=1e-5), name)
    weights = np.asfortranarray(grid.costs.astype(np.float32))
    times = race(
        lambda: [wayout.solve(grid, *pair) for pair in pairs],
        lambda: [dijkstra3d.dijkstra(weights, *pair, compass=True) for pair in pairs],
        rounds=2,
    )
    return versus(f"{name} vs dijkstra3d", *(time / len(pairs) for time in times), at_least=5)


def voxel_fields() -> Iterator[Figure]:
    for least in (1e-6, 1):
        costs = np.random.default_rng(0).random((SIDE,) * 3, np.float32) + np.float32(least)
        grid, weights, middle = wayout.Grid(costs, moves=26), costs.T, (SIDE // 2,) * 3
        field = wayout.distances(grid, middle)
        require(math.isclose(field[0, 0, 0], wayout.solve(grid, middle, (0, 0, 0)).cost), "a field")
        times = race(
            lambda grid=grid, middle=middle: np.asarray(wayout.distances(grid, middle)),
            lambda weights=weights, middle=middle: dijkstra3d.distance_field(weights, middle),
            rounds=3,
        )
        work = f"a field, {SIDE}^3 floats from {least:.0f} to {least + 1:.0f}, vs dijkstra3d"
        yield versus(work, *times, at_least=1.5)
    make, search = (
        "grid = wayout.Grid(costs, moves=26)",
        "field = wayout.distances(grid, (9, 9, 9))",
    )
    _, peak = bytes_used(f"{_FIELD}{make}", search)
    _, with_grid = bytes_used(_FIELD, f"{make}; {search}")
    detail = f"{with_grid / SIDE**3:.0f} with the grid itself"
    yield Figure("  its peak memory", peak / SIDE**3, "B/voxel", at_most=16, detail=detail)


def hexagons(name: str, costs: np.ndarray) -> Figure:
    grid = wayout.Grid(costs, hex="odd-r")
    theirs = envs.HexGrid(
        np.where(np.isinf(costs), -1, costs).tolist(), layout=envs.HexLayout.odd_r
    )
    finder, pairs = pf.AStar(theirs), random_pairs(costs)
    pairs = [pair for pair in pairs if wayout.solve(grid, *pair)]
    for start, goal in pairs:
        expected = theirs.calculate_cost(finder.find_path(start[::-1], goal[::-1]))
        require(math.isclose(wayout.solve(grid, start, goal).cost, expected), name)
    times = race(
        lambda: [wayout.solve(grid, *pair, algorithm="astar") for pair in pairs],
        lambda: [finder.find_path(start[::-1], goal[::-1]) for start, goal in pairs],
        rounds=3,
    )
    return versus(f"hex A*, {name}, vs w9", *(time / len(pairs) for time in times), at_least=3)


def slopes() -> Iterator[Figure]:
    """Hills of smooth noise on 30 m cells. The steepest slopes are about 1."""
    heights = gaussian_filter(np.random.default_rng(0).normal(size=(1024, 1024)), 8)
    heights *= 30 / np.abs(np.diff(heights)).max()
    for name, costs in (("one cost", np.ones(heights.shape)), ("random costs", rough(1024))):
        grids = (
            wayout.Grid(costs, moves=16, cell_size=30, elevation=heights),
            wayout.Grid(costs, moves=8, cell_size=30),
        )
        ours, level = race(
            *(lambda grid=grid: np.asarray(wayout.distances(grid, (512, 512))) for grid in grids)
        )
        work, detail = f"a Tobler field, 16 moves, {name}", f"{duration(ours)} vs {duration(level)}"
        yield Figure(f"{work}, over 8-way", ours / level, "x", at_most=4, detail=detail)


def turns_and_avoiding() -> Iterator[Figure]:
    costs, pairs = scenarios("Aftershock")
    plain, turning = wayout.Grid(costs, moves=8), wayout.Grid(costs, moves=8, turn_cost=2)
    ours, straight = race(
        *(
            lambda grid=grid: [wayout.solve(grid, *pair, algorithm="astar") for pair in pairs]
            for grid in (turning, plain)
        ),
        rounds=2,
    )
    detail = f"{duration(ours / len(pairs))} a query"
    yield Figure("A* with a turn cost, over without", ours / straight, "x", detail=detail)

    def short_queries(side: int) -> object:
        grid, others = wayout.Grid(rough(side)), [(30 + at, 33) for at in range(10)]
        return lambda: [wayout.solve(grid, (32, 30), (36, 38), avoid=others) for _ in range(200)]

    large, small = race(short_queries(4096), short_queries(64))
    detail = f"{duration(large / 200)} a query"
    yield Figure("avoiding 10 cells, 4096 over 64", large / small, "x", at_most=2, detail=detail)


def run() -> Iterator[Figure]:
    yield from map(voxel_scenarios, ("Simple.3dmap", "Complex.3dmap"))
    yield from voxel_fields()
    yield hexagons("20% walls", scenarios("random512-20-0")[0])
    yield hexagons("Aftershock", scenarios("Aftershock")[0])
    yield hexagons("costs 1-3", rough(512))
    yield hexagons("float costs", np.random.default_rng(0).uniform(1, 3, (512, 512)))
    yield from slopes()
    yield from turns_and_avoiding()
