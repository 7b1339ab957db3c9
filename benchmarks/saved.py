"""Loading a prepared map from a `.wayout` file, beside preparing it again."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import wayout
from benchmarks.graphs import generated_network, real_network
from benchmarks.grids import EIGHT_MAPS, random_pairs, scenarios
from benchmarks.harness import Figure, duration, race, require, timed
from benchmarks.weighted import weighted_maps

TARGET = 10


def measure(name: str, make: Callable[[], Any], pairs: Any, **target: float) -> Figure:
    """How many times as long `prepare()` takes as the whole of loading, the map included."""
    building = []
    for _ in range(2):
        space = make()
        building.append(timed(space.prepare)[1])
    load = wayout.load if isinstance(space, wayout.Grid) else wayout.load_graph
    with tempfile.TemporaryDirectory() as folder:
        wayout.save(space, path := Path(folder, "map.wayout"))
        built, loaded = (wayout.solve_many(each, pairs, workers=1) for each in (space, load(path)))
        require(np.array_equal(built.costs, loaded.costs), name)
        require(built[0].algorithm == loaded[0].algorithm, f"{name} has lost its index")
        (loading,) = race(partial(load, path))
        megabytes = path.stat().st_size / 1e6
    detail = f"{duration(loading)} vs {duration(min(building))}, {megabytes:.1f} MB"
    return Figure(f"  {name}", min(building) / loading, detail=detail, **target)


def grids(name: str, costs: np.ndarray, **target: float) -> Iterator[Figure]:
    for moves in (4, 8):
        make = partial(wayout.Grid, costs, moves=moves)
        yield measure(f"{name}, {moves}-way", make, random_pairs(costs), **target)


def graph(name: str, arcs: np.ndarray) -> Figure:
    pairs = np.random.default_rng(0).choice(arcs[:, 0], (60, 2))
    return measure(name, partial(wayout.Graph, arcs), pairs)


def run() -> Iterator[Figure]:
    for name in EIGHT_MAPS:
        target = {"at_least": TARGET} if name.startswith("random") else {}
        yield from grids(name, scenarios(name)[0], **target)
    for name, costs in weighted_maps():
        yield from grids(name, costs, at_least=TARGET)
    for name in ("graph_ballard.gr", "bremen_time.gr"):
        yield graph(name, real_network(name))
    yield graph("generated roads", generated_network())
    yield graph("a random graph", np.random.default_rng(0).integers(1, 100_000, (500_000, 3)))
