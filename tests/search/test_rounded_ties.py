"""`shortest_paths` where float sums round, in each engine."""

import math

import numpy as np
import pytest

import wayout


def in_each_grid_engine(costs, **options):
    """From corner to corner: a goal cell runs the kernels, and a predicate plain Python."""
    grid = wayout.Grid(np.array(costs), **options)
    goal = grid.shape[0] - 1, grid.shape[1] - 1
    return [wayout.shortest_paths(grid, (0, 0), end) for end in (goal, lambda cell: cell == goal)]


@pytest.mark.parametrize("cost", [1e22, 1e23, 2.0**53 - 1, 1e300, 0.1])
def test_one_cost_of_any_size(cost):
    for shape, moves, count in (((1, 40), 4, 1), ((5, 9), 4, 495), ((5, 9), 8, 70)):
        for paths in in_each_grid_engine(np.full(shape, cost), moves=moves):
            assert paths.count == count


def test_subnormal_costs():
    for paths in in_each_grid_engine(np.eye(30) * 5e-324, moves=8, corners="squeeze"):
        assert paths.count == 1


@pytest.mark.parametrize(("toll", "step"), [(1e22, 1), (1e16, 1024), (1e10, 0.5)])
def test_cheap_moves_after_a_dear_one(toll, step):
    costs = np.full((4, 6), float(step))
    costs[0, 1], costs[1:, :2], costs[3, 2] = toll, np.inf, 2 * step
    for paths in in_each_grid_engine(costs):
        assert paths.count == len(list(paths)) == math.comb(6, 3) - 1
        assert (3, 2) not in paths.states


def test_a_free_cycle_is_still_an_error():
    for paths in in_each_grid_engine([[1, 1e22, 0, 0, 1]], zero="free"):
        with pytest.raises(wayout.InputError, match="cycle of zero cost"):
            iter(paths)


def test_a_compiled_space_past_exact_sums():
    @wayout.compiled
    def ring(n):
        yield (n + 1) % 10, 2**60 if n == 0 else 1
        if n > 1:
            yield n - 1, 1

    assert [list(path) for path in wayout.shortest_paths(ring, 0, 4)] == [[0, 1, 2, 3, 4]]


def test_large_whole_costs_stay_exact_in_python():
    def fork(state):
        return [("dear", 10**22 + 1), ("cheap", 10**22)] if state == "start" else []

    paths = wayout.shortest_paths(fork, "start", goals=["dear", "cheap"])
    assert (paths.cost, paths.states) == (10**22, {"start", "cheap"})
