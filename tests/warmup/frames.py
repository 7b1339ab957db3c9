"""A game that does everything to its grids after `warm_up`. It fails if a kernel is not loaded.

It needs a process of its own, in which nothing else has loaded a kernel. The arguments are the
number of moves, the number of frames, and the rows and columns of the grids.
"""

import math
import pickle
import sys
from collections import Counter
from contextlib import suppress

import numpy as np

import wayout
from wayout._jit.tiering import Tiering
from wayout.grid import access
from wayout.lab.trace import TraceRecorder
from wayout.search.engine import UnsuitableAlgorithmError

COSTS = [0, 1, 1, 2, 3, 254, 255, 70_000, 1.5, 0.1, 1e12, math.inf]
OPTIONS = [{}, {}, {"corners": "cut"}, {"edge_cost": "mean"}, {"zero": "free"}, {"cell_size": 2}]
OPTIONS += [{"cell_size": (1, 0.5)}]
STRATEGIES = [wayout.AStarStrategy(weight=1.5), wayout.BeamStrategy(9)]
rng, engines = np.random.default_rng(1), Counter()


def pick(choices):
    return choices[rng.integers(len(choices))]


def new_level():
    palette = pick([[1], [1], [1], [2.5], [1, 2, 3], [200, 254], [1, 1.5], [1] * 9 + [5]])
    costs = np.where(rng.random(SHAPE) < pick([0, 0.1, 0.3]), math.inf, rng.choice(palette, SHAPE))
    grid = wayout.Grid(costs, moves=MOVES, **pick(OPTIONS))
    if rng.random() < 0.1:
        access.add_thin_walls(grid, np.zeros(SHAPE, np.uint8))
    return grid


def cells(grid, count):
    found = []
    while len(found) < count:
        cell = tuple(rng.integers(SHAPE).tolist())
        found += [cell] * (grid[cell] < math.inf and cell not in found)
    return found


def query(grid):
    start, *goals = cells(grid, pick([2, 2, 2, 3, 20, 70]))
    options = {
        "algorithm": pick(["auto"] * 4 + ["bfs", "dfs", "dijkstra", "astar", "jps", "theta"]),
        "heuristic": pick([None, None, "manhattan", "octile", "euclidean"]),
        "partial": rng.random() < 0.2,
        "observers": [TraceRecorder()] * (rng.random() < 0.2),
        "timeout": pick([None, 100]),
    }
    with suppress(UnsuitableAlgorithmError):
        result = wayout.solve(grid, start, goals=goals, **options)
        engines[result.algorithm] += 1
        for recorder in options["observers"]:
            if recorder.trace.estimate:
                recorder.trace.estimate(np.array([0]), np.array([0]))
        if access.board_of(grid).is_uniform:
            grid.smooth(result)


def other_query(grid):
    first, second, *goals = cells(grid, pick([3, 3, 4, 30]))
    options = {
        "starts": pick([[first], [first, second], {first: 2.5, second: 0}]),
        "algorithm": pick(["auto", "dfs", "dijkstra", "greedy", "bidirectional", *STRATEGIES]),
        "heuristic": pick([None, None, "euclidean"]),
        "partial": rng.random() < 0.2,
        "observers": [TraceRecorder()] * (rng.random() < 0.2),
    }
    with suppress(UnsuitableAlgorithmError):
        engines[wayout.solve(grid, goals=goals, **options).algorithm] += 1


def many_queries(grid):
    for _ in range(20):
        engines[wayout.solve(grid, *cells(grid, 2)).algorithm] += 1


def batch(grid):
    pairs = [cells(grid, 2) for _ in range(20)]
    answers = wayout.solve_many(grid, pairs, workers=pick([1, 2]), paths=pick([True, False]))
    engines.update(result.algorithm for result in answers)


def survey(grid):
    starts, (goal,) = cells(grid, pick([1, 3])), cells(grid, 1)
    field = wayout.distances(
        grid, starts=starts, reverse=pick([True, False]), max_cost=pick([None, 3, 1e4])
    )
    field.path(goal), field.fleeing().path(goal), field.fleeing().next_steps()
    wayout.level_sizes(grid, goal)


def edit(grid):
    row, col = cells(grid, 1)[0]
    grid[pick([(row, col), np.s_[row : row + 3, col : col + 3]])] = pick(pick([COSTS, [math.inf]]))


def link(grid):
    grid.link(*cells(grid, 2), pick([0, 1, 2.5]), both_ways=pick([True, False]))


def derive(grid):
    if access.thin_walls_of(grid) is None:
        grid.inflate(1), grid.for_agent(2)
    query(pickle.loads(pickle.dumps(grid)))


def prepare(grid):
    grid.prepare()
    query(grid), many_queries(grid), batch(grid)


def refuse(tiering, args):
    raise AssertionError(f"warm_up missed a variant of {tiering._source.__qualname__}")


if __name__ == "__main__":
    MOVES, FRAMES, *SHAPE = map(int, sys.argv[1:])
    level = new_level()
    for zero in ("wall", "free"):
        wayout.warm_up(wayout.Grid(np.ones(SHAPE), moves=MOVES, zero=zero))
    Tiering.machine_code_for = refuse
    for frame in range(FRAMES):
        level = new_level() if frame % 12 == 11 else level
        pick([*[query] * 8, *[many_queries, batch, survey, edit] * 2, link, derive, prepare])(level)
        if frame % 3 == 0:
            other_query(level)
    print(*sorted(engines))
