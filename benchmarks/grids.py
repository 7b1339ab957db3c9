"""A* on grids, beside pyastar2d and w9-pathfinding, which are both C++."""

import math
from collections.abc import Callable, Iterator, Sequence
from statistics import geometric_mean
from typing import Any

import numpy as np
import pyastar2d
from w9_pathfinding import envs, pf

import wayout
from benchmarks.harness import Figure, data_folder, duration, race, require, timed, versus

EIGHT_MAPS = [
    "den520d",
    "brc202d",
    "Aftershock",
    "Berlin_0_1024",
    "maze512-1-0",
    "maze512-8-0",
    "random512-20-0",
    "16room_000",
]
QUERIES = 60

Cell = tuple[int, int]
Pair = tuple[Cell, Cell]
# A peer is built from costs, and gives a function that finds a path and one that reads its cost.
Peer = tuple[Callable[[Cell, Cell], Any], Callable[[Any], float]]


def pyastar(costs: np.ndarray) -> Peer:
    weights = costs.astype(np.float32)
    return (
        lambda start, goal: pyastar2d.astar_path(weights, start, goal),
        lambda path: costs[tuple(path[1:].T)].sum(),
    )


def w9(costs: np.ndarray) -> Peer:
    grid = envs.Grid(
        np.where(np.isinf(costs), -1, costs).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    finder = pf.AStar(grid)
    return lambda start, goal: finder.find_path(start[::-1], goal[::-1]), grid.calculate_cost


def scenarios(name: str, queries: int = QUERIES) -> tuple[np.ndarray, list[Pair]]:
    """A map's costs, and queries spread evenly over its scenario file."""
    folder = data_folder() / "movingai"
    lines = (folder / f"{name}.map.scen").read_text().strip().splitlines()[1:]
    rows = [lines[i].split() for i in np.linspace(0, len(lines) - 1, queries, dtype=int)]
    pairs = [((int(row[5]), int(row[4])), (int(row[7]), int(row[6]))) for row in rows]
    return wayout.load(folder / f"{name}.map").costs, pairs


def rough(size: int) -> np.ndarray:
    """Random costs from 1 to 3."""
    return np.random.default_rng(1).integers(1, 4, (size, size)).astype(float)


def random_pairs(costs: np.ndarray, queries: int = QUERIES) -> list[Pair]:
    cells = np.random.default_rng(2).choice(np.flatnonzero(np.isfinite(costs)), (queries, 2))
    pairs = np.stack(np.divmod(cells, costs.shape[1]), axis=-1).tolist()
    return [(tuple(start), tuple(goal)) for start, goal in pairs]


def pyastar_on(costs: np.ndarray, moves: int, pairs: Sequence[Pair]) -> Callable[[], Any]:
    """With 8 moves it solves an easier problem, so it is a yardstick for time alone."""
    weights = costs.astype(np.float32)
    return lambda: [
        pyastar2d.astar_path(weights, *pair, allow_diagonal=moves == 8) for pair in pairs
    ]


def against(
    work: str,
    peer: Callable[[np.ndarray], Peer],
    costs: np.ndarray,
    moves: int,
    pairs: Sequence[Pair],
    **target: float,
) -> Figure:
    grid, our_build = timed(lambda: wayout.Grid(costs, moves=moves))
    (find, cost_of), their_build = timed(lambda: peer(costs))
    for pair in pairs:
        ours = wayout.solve(grid, *pair, algorithm="astar").cost
        require(math.isclose(ours, cost_of(find(*pair)), rel_tol=1e-9), f"{work} {pair}")
    times = race(
        lambda: [wayout.solve(grid, *pair, algorithm="astar") for pair in pairs],
        lambda: [find(*pair) for pair in pairs],
        rounds=3,
    )
    figure = versus(work, *(time / len(pairs) for time in times), **target)
    figure.detail += f" a query; built in {duration(our_build)} vs {duration(their_build)}"
    return figure


def short_queries() -> Iterator[Figure]:
    def repeated(find: Callable[[Cell, Cell], Any], size: int) -> Callable[[], None]:
        start, goal = (size // 2, size // 2), (size // 2 + 8, size // 2 + 9)
        require(len(find(start, goal)) == 18, "the 17-step query")

        def run() -> None:
            for _ in range(1000):
                find(start, goal)

        return run

    def ours(size: int) -> Callable[[], None]:
        grid = wayout.Grid(np.ones((size, size)))
        return repeated(
            lambda start, goal: wayout.solve(grid, start, goal, algorithm="astar").path, size
        )

    large, small, theirs = race(
        ours(2048), ours(64), repeated(pyastar(np.ones((64, 64)))[0], 64), rounds=20
    )
    for name, other, most in (("ours", small, 2), ("pyastar2d's", theirs, 0.7)):
        detail = f"{duration(large / 1000)} vs {duration(other / 1000)}"
        yield Figure(
            f"17 steps on 2048x2048 / {name} on 64x64", large / other, at_most=most, detail=detail
        )


def run() -> Iterator[Figure]:
    for title, peer, moves, each, overall in (
        ("A* 4-way vs pyastar2d", pyastar, 4, {"at_least": 2}, 3),
        ("A* 8-way vs w9-pathfinding", w9, 8, {}, 2.5),
    ):
        ratios = []
        for name in EIGHT_MAPS:
            costs, pairs = scenarios(name)
            yield (figure := against(f"  {name}", peer, costs, moves, pairs, **each))
            ratios.append(figure.value)
        yield Figure(f"{title}, the eight maps", geometric_mean(ratios), at_least=overall)

    costs = rough(1024)
    pairs = random_pairs(costs)
    yield against("A* vs pyastar2d, 1024x1024 of costs 1-3", pyastar, costs, 4, pairs, at_least=2.5)
    yield from short_queries()
