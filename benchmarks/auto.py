"""`"auto"` with no `prepare()`: beside the peers when warm, and beside our own A* at its worst."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

import wayout
from benchmarks.grids import EIGHT_MAPS, Pair, pyastar_on, random_pairs, rough, scenarios, w9
from benchmarks.harness import Figure, duration, overall, race, require, timed, versus


def warm() -> Iterator[Figure]:
    beside_pyastar, beside_w9 = [], []
    for name in EIGHT_MAPS:
        costs, pairs = scenarios(name)
        grid, (find, cost_of) = wayout.Grid(costs, moves=8), w9(costs)

        def ours(grid=grid, pairs=pairs) -> list[wayout.Result]:
            return [wayout.solve(grid, *pair) for pair in pairs]

        ours()
        for pair, result in zip(pairs, ours(), strict=True):
            require(math.isclose(result.cost, cost_of(find(*pair)), rel_tol=1e-9), f"{name} {pair}")
        times = race(
            ours,
            pyastar_on(costs, 8, pairs),
            lambda find=find, pairs=pairs: [find(*pair) for pair in pairs],
            rounds=4,
        )
        our_time, pyastar_time, w9_time = (time / len(pairs) for time in times)
        beside_pyastar.append(versus(f"  {name}", our_time, pyastar_time))
        beside_w9.append(versus(name, our_time, w9_time))
        yield beside_pyastar[-1]
    yield overall("auto 8-way vs pyastar2d, the eight maps", beside_pyastar, at_least=33)
    yield overall("auto 8-way vs w9-pathfinding, the eight maps", beside_w9, at_least=50)


def awkward_grids() -> Iterator[tuple[str, np.ndarray, list[Pair]]]:
    """Maps on which tables gain little, or cost much for the queries asked."""
    for name in ("random512-20-0", "maze512-1-0", "den520d"):
        yield name, *scenarios(name)
    rng = np.random.default_rng(3)
    for name, costs in (
        ("open 2048x2048", np.ones((2048, 2048))),
        ("open 16x16", np.ones((16, 16))),
        ("42% walls, in many pieces", np.where(rng.random((512, 512)) < 0.42, np.inf, 1)),
        ("costs 1-3", rough(256)),
    ):
        yield name, costs, random_pairs(costs)


def from_fresh(costs: np.ndarray, moves: int, pairs: Sequence[Pair], edits: bool) -> Callable:
    ends = {cell for pair in pairs for cell in pair}
    doors = [door for door, _ in random_pairs(costs, 4 * len(pairs)) if door not in ends]

    def run(algorithm: str) -> tuple[list[float | None], float]:
        grid, found, seconds = wayout.Grid(costs, moves=moves), [], 0.0
        for turn, pair in enumerate(pairs):
            if edits:
                door = doors[turn // 2]
                grid[door] = costs[door] if turn % 2 else 0
            result, took = timed(lambda pair=pair: wayout.solve(grid, *pair, algorithm=algorithm))
            found.append(result.cost and round(result.cost, 6))
            seconds += took
        return found, seconds

    return run


def beside_our_own() -> Iterator[Figure]:
    for name, costs, pairs in awkward_grids():
        worst = Figure(f"auto / A*, {name}", 0, at_most=1.25)
        for moves, edits in ((4, False), (4, True), (8, False), (8, True)):
            run = from_fresh(costs, moves, pairs, edits)
            (ours, _), (plain, once) = run("auto"), run("astar")
            require(ours == plain, f"{name}, {moves} moves")
            rounds = [(run("auto")[1], run("astar")[1]) for _ in range(3 if once > 0.05 else 30)]
            auto, astar = np.min(rounds, axis=0)
            if auto / astar > worst.value:
                worst.value = auto / astar
                worst.detail = f"worst of four: {moves}-way{', edited' if edits else ''}, "
                worst.detail += f"{duration(auto)} vs {duration(astar)}"
        yield worst


def run() -> Iterator[Figure]:
    yield from warm()
    yield from beside_our_own()
