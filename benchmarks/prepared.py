"""`prepare()` and `solve_many`, beside pyastar2d."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, product

import numpy as np

import wayout
from benchmarks.grids import EIGHT_MAPS, Pair, pyastar_on, random_pairs, scenarios
from benchmarks.harness import Figure, duration, overall, race, require, timed, versus
from benchmarks.memory import bytes_used
from benchmarks.weighted import weighted_maps

QUERIES = 200
LARGE_BATCH = 800  # The call's own cost, and that of caches which the peer has emptied, count less.

_PREPARE = """
from benchmarks.grids import rough, scenarios
for moves in (4, 8):
    for costs in (rough(300), scenarios("brc202d")[0]):
        grid = wayout.Grid(costs, moves=moves)
        grid.prepare()
        wayout.solve(grid, *[np.argwhere(np.isfinite(costs))[0]] * 2)
costs = {costs}
grid, ends = wayout.Grid(costs, moves={moves}), np.argwhere(np.isfinite(costs))[[0, -1]]
"""


def measure(
    name: str, costs: np.ndarray, moves: int, pairs: Sequence[Pair], most: int, **target: float
) -> tuple[Figure, Figure]:
    """How fast its queries are, and how many of pyastar2d's it takes to prepare."""
    grid = wayout.Grid(costs, moves=moves)
    expected = [wayout.solve(grid, *pair, algorithm="astar").cost for pair in pairs]
    grid.copy().prepare()
    _, preparing = timed(grid.prepare)
    batch = wayout.solve_many(grid, pairs, workers=1)
    require(np.allclose(batch.costs, expected, rtol=1e-9), name)
    require(
        all((r.path[0], r.path[-1]) == pair for r, pair in zip(batch, pairs, strict=True)), name
    )
    times = race(
        lambda: wayout.solve_many(grid, pairs, workers=1), pyastar_on(costs, moves, pairs), rounds=3
    )
    ours, theirs = (time / len(pairs) for time in times)
    return versus(f"  {name}", ours, theirs, **target), Figure(
        "    prepare()", preparing / theirs, "queries", at_most=most, detail=duration(preparing)
    )


def large_batch(name: str, moves: int) -> Figure:
    costs, pairs = scenarios(name, LARGE_BATCH)
    grid = wayout.Grid(costs, moves=moves)
    grid.prepare()
    times = race(
        lambda: wayout.solve_many(grid, pairs, workers=1), pyastar_on(costs, moves, pairs), rounds=2
    )
    return versus(name, *times)


def after_closing(name: str, costs: np.ndarray, moves: int, pairs: Sequence[Pair]) -> Figure:
    """The share of its speed that a prepared grid keeps when 100 cells are closed."""
    grid, may_close = wayout.Grid(costs, moves=moves), np.isfinite(costs)
    grid.prepare()
    may_close[tuple(np.reshape(pairs, (-1, 2)).T)] = False
    edited = grid.copy()
    for cell in np.random.default_rng(3).choice(np.argwhere(may_close), 100, replace=False):
        edited[tuple(cell)] = 0
    expected = [wayout.solve(edited, *pair, algorithm="astar").cost for pair in pairs]
    require(np.allclose(wayout.solve_many(edited, pairs).costs, expected, rtol=1e-9), name)
    times = race(*(partial(wayout.solve_many, each, pairs, workers=1) for each in (edited, grid)))
    return versus("    100 cells closed", *(time / len(pairs) for time in times), at_least=0.5)


def weighted() -> Iterator[Figure]:
    speeds = []
    for (name, costs), moves in product(weighted_maps(), (4, 8)):
        pairs = random_pairs(costs, QUERIES)
        # A pair with no path would be answered without a search.
        pairs = list(compress(pairs, wayout.solve_many(wayout.Grid(costs, moves=moves), pairs)))
        work = f"{name}, {moves}-way"
        yield from (figures := measure(work, costs, moves, pairs, 5000, at_least=8))
        yield after_closing(work, costs, moves, pairs)
        speeds.append(figures[0])
    yield overall("prepared vs pyastar2d, the weighted maps", speeds, at_least=20)


def memory() -> Iterator[Figure]:
    for name, moves in (("random512-20-0", 8), ("Berlin_0_1024", 8), ("maze512-1-0", 4), ("", 4)):
        costs = f"scenarios({name!r})[0]" if name else "rough(512)"
        cells = scenarios(name)[0].size if name else 512 * 512
        warm_up = _PREPARE.format(costs=costs, moves=moves)
        kept, peak = bytes_used(warm_up, "grid.prepare()")
        in_use, _ = bytes_used(warm_up, "grid.prepare(); trim(); wayout.solve(grid, *ends)")
        work = f"prepared, {name or 'random costs 1-3'}, {moves}-way"
        detail = f"{peak / cells:.0f} at the peak, {in_use / cells:.0f} with a search's scratch"
        yield Figure(work, kept / cells, "B/cell", at_most=100, detail=detail)


def threads() -> Iterator[Figure]:
    costs, pairs = scenarios("random512-20-0", 400)
    plain, prepared = wayout.Grid(costs), wayout.Grid(costs)
    prepared.prepare()
    for name, grid, queries in (("A*", plain, pairs), ("prepared", prepared, np.array(pairs * 25))):
        two, one = race(
            *(lambda n=n, g=grid, q=queries: wayout.solve_many(g, q, workers=n) for n in (2, 1)),
            rounds=7,
        )
        yield versus(f"two threads vs one, {name}", two, one, at_least=1.6)


def run() -> Iterator[Figure]:
    for moves in (4, 8):
        speeds = []
        for name in EIGHT_MAPS:
            costs, pairs = scenarios(name, QUERIES)
            most = 5000 if "random" in name else 1000
            yield from (figures := measure(name, costs, moves, pairs, most, at_least=10))
            speeds.append(figures[0])
        yield overall(f"prepared {moves}-way vs pyastar2d, the eight maps", speeds, at_least=250)
        speeds = [large_batch(name, moves) for name in EIGHT_MAPS]
        yield overall(f"  the same in batches of {LARGE_BATCH}", speeds, at_least=250)
    for share in (0.02, 0.1):
        costs = np.where(np.random.default_rng(0).random((512, 512)) < share, np.inf, 1)
        yield from measure(
            f"{share:.0%} random walls, 8-way", costs, 8, random_pairs(costs, QUERIES), 5000
        )
    yield from weighted()
    yield from memory()
    yield from threads()
