import itertools
import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Oracle, check, maze, oracles

import wayout


def any_key(rng, shape):
    rows, cols = shape
    row, col = rng.randrange(rows), rng.randrange(cols)
    return rng.choice(
        [
            (row, col),
            (row, col),
            np.s_[row, col:],
            np.s_[:row, col],
            np.s_[row::-2, ::9],
            np.s_[row : row + 2],
            np.s_[[row, 0], col:],
            ([row, 0], [0, col]),
            np.random.default_rng(row).random(shape) < 0.2,
        ]
    )


@pytest.mark.slow
@given(oracles(longest=20), st.randoms(use_true_random=True))
def test_no_answer_is_stale(oracle, rng):
    grid, costs = oracle.grid(), oracle.costs.copy()
    palette = [costs[oracle.cells[0]], math.inf, *rng.choice([[], [], [0, 2, 300, 0.1]])]
    for _ in range(6):
        if rng.random() < 0.3:
            grid.prepare()
        key = any_key(rng, costs.shape)
        grid[key] = costs[key] = rng.choice(palette)
        assert np.array_equal(grid.costs, costs)
        oracle = Oracle(costs, **oracle.options)
        assert grid._board.cost_range == oracle.grid()._board.cost_range
        can_jump = grid.moves == 8 and grid._board.is_plain
        for algorithm in ["auto", "astar", *["jps"] * can_jump] if oracle.cells else []:
            start, goal = rng.choices(oracle.cells, k=2)
            result = wayout.solve(grid, start, goal, algorithm=algorithm)
            check(oracle, result, start, [goal], "auto")


def test_the_range_of_costs_follows_edits_of_a_larger_grid(both_ways):
    grid = wayout.Grid(np.full((70, 90), 4))
    grid[3, 4], grid[69, 89] = 0.5, 1000
    assert grid._board.cost_range == (0.5, 1000, False)
    grid[3, 4], grid[69, 89] = 4, 0
    assert grid._board.cost_range == (4, 4, True)


def test_results_fields_and_copies_are_snapshots():
    grid = maze("S.../.##./...E")
    result, field, twin = wayout.solve(grid), wayout.distances(grid), grid.copy()
    path = list(result.path)
    grid[0, 1] = grid[1, 0] = 0
    assert not wayout.solve(grid)
    assert (list(result.path), field[2, 3], len(field.path((2, 3)))) == (path, 5, 6)
    assert wayout.solve(twin).cost == 5


def test_thin_walls_outlast_an_edit():
    grid = maze("+--+--+/|S |E |/+  +  +/|     |/+--+--+")
    grid[0, 1] = 2
    assert wayout.solve(grid).cost == 4


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ((0, 0), -1, r"cell \(0, 0\) would have the negative cost"),
        (np.s_[1, :], [1, -2, 1], r"cell \(1, 1\)"),
        ((-1, 0), 1, "outside"),
        (np.s_[[0, 5], :], 1, "outside"),
        (np.s_[7, 1:], 1, "outside"),
        (np.s_[0, :], [1, 2], "do not fit"),
        ((0, 0), "wall", "numbers"),
        ((0, 0), None, "not None"),
        (np.ones((1, 1), bool), 1, "mask"),
    ],
)
def test_a_bad_edit_changes_nothing(key, value, message):
    grid = wayout.Grid(np.full((2, 3), 5))
    with pytest.raises(wayout.InputError, match=message):
        grid[key] = value
    assert (grid.costs == 5).all()


def test_eight_threads_search_while_another_edits():
    grid, done = wayout.Grid(np.ones((40, 40)), moves=8), threading.Event()
    ends, doors = ((0, 0), (0, 39)), [np.arange(40) == row for row in (0, 39)]
    costs = set()
    for door in doors:
        grid[:, 20] = door
        costs.add(round(wayout.solve(grid, *ends).cost, 6))

    def search(_):
        seen, rounds, deadline = set(), 0, time.monotonic() + 120
        while rounds < 60 or (not costs <= seen and time.monotonic() < deadline):
            rounds += 1
            seen.add(round(wayout.solve(grid, *ends).cost, 6))
            seen.add(round(wayout.distances(grid, ends[0])[ends[1]], 6))
            (only,) = set(wayout.solve_many(grid, [ends] * 5).costs.round(6))
            seen.add(only)
        return seen

    def edit():
        while not done.is_set():
            for door, prepares in itertools.product(doors, (False, True)):
                grid[:, 20] = door
                if prepares:
                    grid.prepare()

    with ThreadPoolExecutor(9) as pool:
        editing = pool.submit(edit)
        try:
            # Each thread has seen both versions of the grid, and nothing in between.
            assert len(costs) == 2 and list(pool.map(search, range(8))) == [costs] * 8
        finally:
            done.set()
        editing.result()


def test_adding_to_a_slice_and_painting_a_path():
    grid = maze("S../#.E")
    grid[wayout.solve(grid, (0, 0), (0, 2)).path] = 5
    grid[:, :2] += 2
    assert grid.costs.tolist() == [[7, 7, 5], [math.inf, 3, 1]]


def test_fleeing_does_not_mix_two_versions():
    field = wayout.distances(grid := maze("S..E"))
    grid[0, 2] = 0
    with pytest.raises(wayout.InputError, match="edited since"):
        field.fleeing()


def test_a_volume_needs_three_indexes():
    with pytest.raises(wayout.InputError, match=r"grid\[layer, row, col\]"):
        wayout.Grid(np.ones((2, 2, 2)))[0, :] = 0
