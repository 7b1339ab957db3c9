"""Counts and paths that the definitions of the algorithms fix."""

import numpy as np
import pytest
from support import ALGORITHMS, CHEAPEST, maze

import wayout

pytestmark = pytest.mark.usefixtures("both_ways")


def bordered(size):
    return np.pad(np.ones((size - 2, size - 2)), 1)


@pytest.mark.parametrize(
    ("algorithm", "expanded", "cells"), [("bfs", 784, 55), ("dfs", 433, 379), ("astar", 55, 55)]
)
def test_empty_room(algorithm, expanded, cells):
    result = wayout.solve(wayout.Grid(bordered(30)), (1, 1), (28, 28), algorithm=algorithm)
    assert (result.expanded, len(result.path), result.algorithm) == (expanded, cells, algorithm)


@pytest.mark.parametrize("algorithm", ["bfs", "dfs", "dijkstra", "astar"])
def test_split_room(algorithm):
    costs = bordered(20)
    costs[:, 10] = 0
    result = wayout.solve(wayout.Grid(costs), (1, 1), (18, 18), algorithm=algorithm)
    assert (result.status, result.expanded, result.steps, result.cost) == (
        "no_path",
        162,
        None,
        None,
    )
    assert not result and np.asarray(result.path).shape == (0, 2)


@pytest.mark.parametrize("cost", [1, 0.1])
@pytest.mark.parametrize("moves", [4, 8])
def test_astar_expands_only_its_path_in_the_open(moves, cost):
    result = wayout.solve(
        wayout.Grid(np.full((90, 140), cost), moves=moves), (3, 2), (88, 131), algorithm="astar"
    )
    assert result.expanded == len(result.path)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
class TestEveryAlgorithm:
    def test_the_same_query_twice(self, algorithm):
        grid = maze("S.#./..#./...E")
        first = wayout.solve(grid, algorithm=algorithm)
        assert first.found and wayout.solve(grid, algorithm=algorithm) == first

    def test_start_is_goal(self, algorithm):
        result = wayout.solve(wayout.Grid([[5]]), (0, 0), (0, 0), algorithm=algorithm)
        assert (result.found, result.steps, result.cost, list(result.path)) == (
            True,
            0,
            0,
            [(0, 0)],
        )

    def test_one_row_and_one_column(self, algorithm):
        assert wayout.solve(wayout.Grid([[1] * 9]), (0, 8), (0, 0), algorithm=algorithm).cost == 8
        assert wayout.solve(wayout.Grid([[1]] * 9), (0, 0), (8, 0), algorithm=algorithm).cost == 8

    def test_false_is_a_wall(self, algorithm):
        for zero in ("wall", "free"):
            grid = wayout.Grid([[True, False, True]], zero=zero)
            assert wayout.solve(grid, (0, 0), (0, 2), algorithm=algorithm).status == "no_path"

    @pytest.mark.parametrize("barrier", [np.nan, np.inf])
    def test_a_column_of_nan_or_inf_is_a_barrier(self, algorithm, barrier):
        grid = wayout.Grid([[1, barrier, 1]] * 3, moves=8, corners="squeeze")
        assert wayout.solve(grid, (0, 0), (2, 2), algorithm=algorithm).status == "no_path"

    def test_a_second_result_leaves_the_first_unchanged(self, algorithm):
        grid = wayout.Grid(np.ones((5, 5)))
        first = wayout.solve(grid, (0, 0), (4, 4), algorithm=algorithm)
        cells = list(first.path)
        wayout.solve(grid, (4, 0), (0, 4), algorithm=algorithm)
        assert list(first.path) == cells


@pytest.mark.parametrize("algorithm", CHEAPEST)
class TestCheapest:
    def test_costs_below_one(self, algorithm):
        grid = wayout.Grid([[1] * 5, [0.1] * 5])
        assert wayout.solve(grid, (0, 0), (0, 4), algorithm=algorithm).cost == 1.5

    def test_goes_straight_in_the_open(self, algorithm):
        result = wayout.solve(
            wayout.Grid(np.ones((5, 7)), moves=8), (2, 0), (2, 6), algorithm=algorithm
        )
        assert result.path == [(2, col) for col in range(7)]

    def test_of_two_equally_near_cells_the_cheaper_wins(self, algorithm):
        for text, end in (
            ("9#./S#E/.#.", (1, 0)),
            ("..9#/S##E/...#", (2, 2)),
            ("...#/S##E/..9#", (0, 2)),
        ):
            result = wayout.solve(maze(text), algorithm=algorithm, partial=True)
            assert not result and result.path[-1] == end


@pytest.mark.parametrize(
    ("text", "steps"), [("S./.E", [1, 1, 1]), ("S#/.E", [2, 1, 1]), ("S#/#E", [None, None, 1])]
)
def test_corner_rules(text, steps):
    rules = ["never", "cut", "squeeze"]
    assert [wayout.solve(maze(text, moves=8, corners=rule)).steps for rule in rules] == steps
    assert wayout.solve(maze(text, moves=8)).steps == steps[0]


def test_the_cheapest_goal_wins_over_the_nearest():
    assert wayout.solve(maze("E9S...E")).path[-1] == (0, 6)


def test_whole_costs_give_an_int_and_others_a_float():
    assert repr(wayout.solve(wayout.Grid([[1.0, 300.0]]), (0, 0), (0, 1)).cost) == "300"
    assert repr(wayout.solve(wayout.Grid([[1.0, 2.5]]), (0, 0), (0, 1)).cost) == "2.5"
