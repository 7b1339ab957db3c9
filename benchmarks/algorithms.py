"""Bidirectional and suboptimal searches beside one-way exact ones, and what `progress` costs."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

import wayout
from benchmarks.harness import Figure, race, require, versus

# The 2x2x2 cube with one corner held still. A state has five bits for each of the other seven
# places: three for which corner is there, and two for its twist. A quarter turn moves the corners
# round four places, and twists each by so much.
SOLVED = sum(corner << 5 * corner for corner in range(7))
CYCLES = np.array([[0, 1, 2, 3], [0, 3, 6, 4], [0, 4, 5, 1]])
TWISTS = np.array([[0, 0, 0, 0], [1, 2, 1, 2], [2, 1, 2, 1]])
CLOCKWISE = [
    tuple(
        (to, at, twist)
        for (at, to), twist in zip(pairwise([*cycle, cycle[0]]), twists, strict=True)
    )
    for cycle, twists in zip(CYCLES.tolist(), TWISTS.tolist(), strict=True)
]
TURNS = (*CLOCKWISE, *(tuple((at, to, -twist % 3) for to, at, twist in turn) for turn in CLOCKWISE))


def cube_turns(cube: int) -> Iterator[tuple[int, int]]:
    for turn in TURNS:
        turned = cube
        for to, at, twist in turn:
            corner = cube >> 5 * at & 31
            corner = corner & 7 | ((corner >> 3) + twist) % 3 << 3
            turned = turned & ~(31 << 5 * to) | corner << 5 * to
        yield turned, 1


compiled_turns = wayout.compiled(cube_turns)


def scrambled(seed: int, turns: int) -> int:
    cube, rng = SOLVED, random.Random(seed)
    for _ in range(turns):
        cube, _ = rng.choice(list(cube_turns(cube)))
    return cube


def both_ends(work: str, space: Any, start: int, **target: float) -> Iterator[Figure]:
    one_way = partial(wayout.solve, space, start, SOLVED)
    two_way = partial(one_way, predecessors=space)
    one, two = one_way(), two_way()
    require(one.cost == two.cost and two.algorithm == "bidirectional", work)
    work, detail = f"{work}, {one.cost} turns", f"{two.expanded:,} vs {one.expanded:,}"
    yield Figure(f"{work}: fewer states", one.expanded / two.expanded, detail=detail, **target)
    yield versus(f"{work}: from both ends", *race(two_way, one_way, rounds=3))


def on_a_grid(grid: wayout.Grid, pairs: list[Any]) -> Iterator[Figure]:
    def solve_all(algorithm: Any) -> list[wayout.Result]:
        return [wayout.solve(grid, *pair, algorithm=algorithm) for pair in pairs]

    cheapest = solve_all("astar")
    for algorithm, factor in (
        ("bidirectional", 1),
        (wayout.AStarStrategy(weight=1.5), 1.5),
        (wayout.AStarStrategy(weight=3), 3),
        ("greedy", np.inf),
    ):
        ratios = [a.cost / b.cost for a, b in zip(solve_all(algorithm), cheapest, strict=True) if b]
        require(1 - 1e-9 <= min(ratios) <= max(ratios) <= factor + 1e-9, str(algorithm))
        times = race(partial(solve_all, algorithm), partial(solve_all, "astar"), rounds=3)
        figure = versus(f"Grid, {algorithm} / A*", *times)
        figure.detail += f", {np.mean(ratios):.2f} of the cost"
        yield figure


def cost_of_progress(work: str, search: Callable[..., wayout.Result]) -> Figure:
    counts: list[int] = []
    require(search(progress=counts.append) == search(), work)
    watched, alone = race(partial(search, progress=counts.append), search, rounds=7)
    return Figure(f"Time with progress=, {work}", watched / alone, at_most=1.1)


def run() -> Iterator[Figure]:
    far, near = scrambled(0, 99), scrambled(0, 12)
    yield from both_ends("Compiled cube", compiled_turns, far, at_least=100)
    yield from both_ends("Plain cube", cube_turns, near)

    rng = np.random.default_rng(0)
    costs = np.where(rng.random((1024, 1024)) < 0.2, 0, rng.uniform(1, 3, (1024, 1024)))
    grid = wayout.Grid(costs, moves=8)
    ends = rng.choice(np.argwhere(costs), (20, 2)).tolist()
    pairs = [(tuple(start), tuple(goal)) for start, goal in ends]
    yield from on_a_grid(grid, pairs)

    yield cost_of_progress("compiled", partial(wayout.solve, compiled_turns, far, SOLVED))
    yield cost_of_progress("plain", partial(wayout.solve, cube_turns, near, SOLVED))
    yield cost_of_progress("grid", partial(wayout.solve, grid, *pairs[0], algorithm="dijkstra"))
