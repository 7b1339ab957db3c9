"""A wrong answer is named, and a right one passes, on every shape of grid."""

import dataclasses

import numpy as np
import pytest
from support import maze

import wayout
from wayout.lab.verdicts import fault_of

AROUND = [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]


def answer(path, cost=4, status=wayout.Status.FOUND, algorithm="mine", expanded=0):
    return wayout.Result(status, path, cost, expanded, 0, 0.0, algorithm)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (answer([(0, 0), (0, 1), (0, 2)], 1), "step 1, from (0, 0) to (0, 1), goes into a wall"),
        (answer(AROUND[::-1]), "reverse it"),
        (answer(AROUND[1:]), "begins at (1, 0), not at the start, (0, 0)"),
        (answer(AROUND[:-1]), "ends at (1, 2), not at the goal, (0, 2)"),
        (answer([(0, 0), (1, 1), (0, 2)]), "not one of this maze's 4 moves"),
        (answer([(0, 0), (-1, 0), (0, 2)]), "leaves the maze"),
        (answer([(0, 0), *AROUND]), "stays on the same cell"),
        (answer(AROUND, 5), "a cost of 5, but its steps add up to 4"),
        (answer(AROUND, float("nan")), "a cost of nan"),
        (answer(AROUND, None), "its cost is None"),
        (answer([]), "empty"),
        (answer(None), "not a list of cells"),
        (answer([(0, 0), "down"]), "path[1] is 'down'"),
        (answer([(0, 0), (0.5, 1)]), "not a cell"),
        (answer((), None, wayout.Status.NO_PATH), "there is one of cost 4"),
        (answer(AROUND, status="found"), "not a wayout.Status"),
        (answer(AROUND, expanded={(0, 0)}), "not a count"),
        (answer([(0, 0), (0, 2)], 2, algorithm="theta"), "a line that crosses a wall"),
        (AROUND, "not query.result"),
    ],
)
def test_a_fault_is_named(result, words):
    assert words in fault_of(maze("S#E/..."), result)


def test_corners_thin_walls_and_cliffs():
    cut = answer([(0, 0), (1, 1), (0, 2)])
    assert "cuts the corner" in fault_of(maze("S#E/...", moves=8), cut)
    straight, ends = answer([(0, 0), (0, 1)], 1), {"start": (0, 0), "goals": [(0, 1)]}
    cliff = wayout.Grid(
        [[1, 1]], elevation=[[0, 9]], slope_cost=lambda s: np.where(s > 1, np.inf, 1), **ends
    )
    assert "too steep" in fault_of(cliff, straight)
    hexagons = wayout.Grid([[1, 1], [1, 1]], hex="odd-r", start=(0, 0), goals=[(1, 1)])
    assert "6 moves" in fault_of(hexagons, answer([(0, 0), (1, 1)], 1))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"moves": 8, "corners": "cut", "edge_cost": "mean"},
        {"moves": 8, "cell_size": (2, 3)},
        {"moves": 16},
        {"hex": "even-q"},
        {"staggered": "odd-r", "moves": 8},
        {"moves": 8, "turn_cost": 2},
        {"hex": "odd-r", "turn_cost": 2},
        {"elevation": np.arange(81).reshape(9, 9) % 4 / 9},
        {"moves": 26},
    ],
    ids=lambda options: "-".join(options),
)
def test_built_in_answers_pass_and_altered_costs_do_not(options):
    shape = (4, 4, 4) if options.get("moves") == 26 else (9, 9)
    start, goal = (0,) * len(shape), tuple(side - 1 for side in shape)
    for seed in range(4):
        costs = np.random.default_rng(seed).choice([0, 1, 1, 1, 1, 1 + seed % 2 * 2.5], shape)
        costs[start] = costs[goal] = 1
        grid = wayout.Grid(costs, start=start, goals=[goal], **options)
        for algorithm in ("auto", "bfs", "dfs", "greedy", "theta"):
            try:
                result = wayout.solve(grid, algorithm=algorithm)
            except wayout.InputError:
                continue
            assert fault_of(grid, result) is None
            if result:
                assert "add up" in fault_of(grid, dataclasses.replace(result, cost=result.cost / 2))
