"""Distance fields, beside python-tcod (C) and scikit-image (Cython)."""

from collections.abc import Iterator

import numpy as np
import tcod.path
from skimage.graph import MCP_Geometric

import wayout
from benchmarks.grids import EIGHT_MAPS, Cell, scenarios
from benchmarks.harness import Figure, overall, race, require, versus


def beside_tcod(name: str) -> Figure:
    costs, pairs = scenarios(name)
    grid, passable = wayout.Grid(costs), np.isfinite(costs).astype(np.int8)
    starts = [start for start, _ in pairs[::10]]

    def ours(start: Cell) -> np.ndarray:
        return np.asarray(wayout.distances(grid, start))

    def theirs(start: Cell) -> np.ndarray:
        field = tcod.path.maxarray(costs.shape, np.int32)
        field[start] = 0
        return tcod.path.dijkstra2d(field, passable, 1, None, out=field)

    for start in starts:
        require(np.array_equal(np.minimum(ours(start), 2**31 - 1), theirs(start)), name)
    times = race(
        *(lambda f=f: [f(start).size for start in starts] for f in (ours, theirs)), rounds=3
    )
    return versus(f"  {name}", *(time / len(starts) for time in times))


def beside_scikit_image() -> Figure:
    costs = np.random.default_rng(1).uniform(1, 10, (1024, 1024))
    grid, peer = wayout.Grid(costs, moves=8, edge_cost="mean"), MCP_Geometric(costs)

    def ours() -> np.ndarray:
        return np.asarray(wayout.distances(grid, (300, 500)))

    def theirs() -> np.ndarray:
        return peer.find_costs([(300, 500)])[0]

    require(np.allclose(ours(), theirs(), rtol=1e-9, atol=0), "the float field")
    return versus(
        "field vs MCP_Geometric, 1024x1024 floats, 8-way", *race(ours, theirs), at_least=3
    )


def run() -> Iterator[Figure]:
    figures = []
    for name in EIGHT_MAPS:
        figures.append(beside_tcod(name))
        yield figures[-1]
    yield overall("field 4-way vs tcod, the eight maps", figures, at_least=15)
    yield beside_scikit_image()
