"""`Graph` on road networks, beside SciPy and pandana. Everything runs on one thread."""

import os
import sys
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

import wayout
from benchmarks.harness import Figure, data_folder, race, require, timed, versus

os.environ["OMP_NUM_THREADS"] = "1"  # pandana reads this when it is imported.

MATRIX_SIDE = 1000


def real_network(name: str) -> np.ndarray:
    """A row of tail, head and cost for each arc."""
    path = data_folder() / "graphs" / name
    return np.loadtxt(path, int, comments=["c", "p", "d"], usecols=(1, 2, 3))


def generated_network(side: int = 1000) -> np.ndarray:
    """Travel times on a jittered lattice of streets, of which some are missing or one-way.

    Every 10th line is a main road, twice as fast, and every 100th a motorway, four times as fast.
    """
    rng, numbers = np.random.default_rng(0), np.arange(side * side).reshape(side, side)
    points = np.indices((side, side)).reshape(2, -1).T + rng.uniform(-0.4, 0.4, (side * side, 2))
    tails = np.r_[numbers[:, :-1].ravel(), numbers.T[:, :-1].ravel()]
    heads = np.r_[numbers[:, 1:].ravel(), numbers.T[:, 1:].ravel()]
    lines = np.tile(np.arange(side).repeat(side - 1), 2)
    speeds = np.select([lines % 100 == 50, lines % 10 == 0], [4, 2], 1)
    costs = np.ceil(1000 * np.hypot(*(points[tails] - points[heads]).T) / speeds).astype(int)
    luck = np.where(speeds == 1, rng.random(len(tails)), 1)
    forwards, backwards = luck > 0.35, (luck > 0.4) | ((luck > 0.3) & (luck <= 0.35))
    return np.r_[np.c_[tails, heads, costs][forwards], np.c_[heads, tails, costs][backwards]]


def scipy_matrix(arcs: np.ndarray) -> sparse.csr_array:
    """SciPy would add parallel arcs together, so only the cheapest of each is kept."""
    arcs = arcs[np.lexsort(arcs.T[::-1])]
    arcs = arcs[np.r_[True, np.diff(arcs[:, :2], axis=0).any(axis=1)]]
    ends, size = arcs[:, :2].astype(np.int32).T, arcs[:, :2].max() + 1
    return sparse.csr_array((arcs[:, 2].astype(float), tuple(ends)), shape=(size, size))


@contextmanager
def silenced() -> Iterator[None]:
    """pandana prints its progress from C++."""
    sys.stdout.flush()
    kept = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def unprepared(graph: wayout.Graph, matrix: sparse.csr_array, pairs: list) -> Iterator[Figure]:
    for start, goal in pairs[:10]:
        expected, found = csgraph.dijkstra(matrix, indices=start), wayout.solve(graph, start, goal)
        require((found.cost if found else np.inf) == expected[goal], f"{start} to {goal}")
        require(np.array_equal(wayout.distances(graph, start), expected), f"from {start}")
    pair, field, theirs = (
        time / len(pairs)
        for time in race(
            lambda: [list(wayout.solve(graph, *ends).path) for ends in pairs],
            lambda: [np.asarray(wayout.distances(graph, start)) for start, _ in pairs],
            lambda: [csgraph.dijkstra(matrix, indices=start) for start, _ in pairs],
            rounds=3,
        )
    )
    yield versus("  one pair vs SciPy", pair, theirs, at_least=5)
    yield versus("  one to all vs SciPy", field, theirs, at_least=1.5)


def prepared(matrix: sparse.csr_array, pairs: np.ndarray) -> Iterator[Figure]:
    import pandana
    import pandas as pd

    graph, arcs, count = wayout.Graph(matrix), matrix.tocoo(), matrix.shape[0]
    columns = [pd.Series(part) for part in (np.zeros(count), np.zeros(count), arcs.row, arcs.col)]
    # pandana keeps a thousand times each cost in 32 bits, so it is given thousandths.
    costs = pd.DataFrame({"cost": (arcs.data + 0.5) / 1000})
    with silenced():
        network, theirs = timed(lambda: pandana.Network(*columns, costs, twoway=False))
    yield versus("  prepare() vs pandana", timed(graph.prepare)[1], theirs, at_least=3)
    yield Figure("  kept by prepare()", bytes_kept(matrix) / count, "B/node", at_most=200)

    batch, unprepared_costs = wayout.solve_many(graph, pairs), []
    for result, (start, _) in zip(batch[:20], pairs, strict=False):
        unprepared_costs.append(csgraph.dijkstra(matrix, indices=start)[pairs[:20, 1]])
        along = sum(matrix[tail, head] for tail, head in pairwise(result.path))
        require(along == (result.cost or 0) and result.algorithm == "hierarchy", "a path")
    require(np.array_equal(batch.costs[:20], np.diag(unprepared_costs)), "prepared costs")
    times = race(
        lambda: wayout.solve_many(graph, pairs, workers=1), lambda: network.shortest_paths(*pairs.T)
    )
    yield versus("  solve_many vs pandana", *(time / len(pairs) for time in times), at_least=3)

    sources, targets = pairs[:MATRIX_SIDE].T
    table = wayout.cost_matrix(graph, sources, targets, workers=1)
    require(np.array_equal(table[:20, :20], unprepared_costs), "the matrix")
    # pandana answers each pair by itself, so a fiftieth of the pairs is timed.
    some = np.random.default_rng(1).integers(MATRIX_SIDE, size=(2, table.size // 50))
    ours, theirs = race(
        lambda: wayout.cost_matrix(graph, sources, targets, workers=1),
        lambda: network.shortest_path_lengths(sources[some[0]], targets[some[1]]),
        rounds=3,
    )
    yield versus("  1,000x1,000 matrix vs pandana", ours, 50 * theirs, at_least=30)


def bytes_kept(matrix: sparse.csr_array) -> int:
    graph = wayout.Graph(matrix)
    tracemalloc.start()
    graph.prepare()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept


def measure(arcs: np.ndarray) -> Iterator[Figure]:
    """The pairs are random nodes of the largest strongly connected component."""
    matrix = scipy_matrix(arcs)
    _, labels = csgraph.connected_components(matrix, connection="strong")
    connected = np.flatnonzero(labels == np.bincount(labels).argmax())
    pairs = np.random.default_rng(0).choice(connected, (2000, 2))
    few = pairs[: 20 if len(labels) > 200_000 else 100].tolist()
    yield from unprepared(wayout.Graph(matrix), matrix, few)
    yield from prepared(matrix, pairs)


def run() -> Iterator[Figure]:
    wayout.warm_up(wayout.Graph([]))
    for name in ("graph_ballard.gr", "bremen_time.gr", "generated"):
        arcs = generated_network() if name == "generated" else real_network(name)
        yield Figure(name, len(np.unique(arcs[:, :2])) / 1000, "k nodes")
        yield from measure(arcs)
