"""`cost_matrix`, and `solve_many` on the same pairs, beside a loop of fields. One thread."""

from collections.abc import Iterator
from itertools import product

import numpy as np

import wayout
from benchmarks.grids import random_pairs, scenarios
from benchmarks.harness import Figure, race, require, versus
from benchmarks.weighted import weighted_maps

SIDE = 50


def beside_fields(name: str, grid: wayout.Grid, places: np.ndarray) -> Iterator[Figure]:
    sources, targets = places[:, 0], places[:, 1]
    pairs = np.array(list(product(sources, targets)))

    def fields() -> np.ndarray:
        at_targets = tuple(targets.T)
        return np.array([np.asarray(wayout.distances(grid, cell))[at_targets] for cell in sources])

    def matrix() -> np.ndarray:
        return wayout.cost_matrix(grid, sources, targets, workers=1)

    def batch() -> np.ndarray:
        return wayout.solve_many(grid, pairs, workers=1).costs.reshape(SIDE, SIDE)

    require(np.allclose(matrix(), fields()) and np.allclose(batch(), fields()), name)
    for_matrix, for_batch, for_fields = race(matrix, batch, fields, rounds=3)
    yield versus(f"  {name}: cost_matrix", for_matrix, for_fields, at_least=0.9)
    yield versus(f"  {name}: solve_many with paths", for_batch, for_fields, at_least=0.6)


def run() -> Iterator[Figure]:
    maps = dict(weighted_maps()) | {"Aftershock": scenarios("Aftershock")[0]}
    for name, moves in product(["raster", "terrain", "Aftershock"], (4, 8)):
        places = np.array(random_pairs(maps[name], SIDE))
        yield from beside_fields(
            f"{name}, {moves}-way", wayout.Grid(maps[name], moves=moves), places
        )
    close_together = 200 + np.array(random_pairs(np.ones((64, 64)), SIDE))
    yield from beside_fields(
        "raster, in a 64x64 box", wayout.Grid(maps["raster"], moves=8), close_together
    )
