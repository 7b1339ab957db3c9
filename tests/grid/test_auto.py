"""What "auto" runs with no `prepare`, and the fast way through `solve`."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from support import ALGORITHMS, RULES, Oracle, check, oracles

import wayout
from wayout.search.budget import Budget
from wayout.search.kernels.nodes import LAST_STAMP, STAMP_STEP

randoms = st.randoms(use_true_random=True)


@pytest.fixture
def tiny_frontiers(monkeypatch):
    """So that they fill up in the middle of expansions."""
    for module in ("buckets", "heap", "deque"):
        monkeypatch.setattr(f"wayout.search.kernels.frontiers.{module}.FIRST_CAPACITY", 4)


def check_pairs(oracle, grid, rng, method):
    pairs = [rng.choices(oracle.cells, k=2) for _ in range(6)]
    results = [wayout.solve(grid, *pair) for pair in pairs]
    for (start, goal), *both in zip(pairs, results, wayout.solve_many(grid, pairs), strict=True):
        for result in both:
            check(oracle, result, start, [goal], "auto")
            assert result.algorithm in (method, "components")


@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize("palette", [[1, 2, 3], [1, 7, 90], [0.1, 0.7, 9.3], [1, 1.001, 1.01]])
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32), rng=randoms)
def test_bidirectional_search(both_ways, tiny_frontiers, rule, palette, seed, rng):
    numbers = np.random.default_rng(seed)
    costs = numbers.choice(palette, numbers.integers(8, 16, 2)).astype(float)
    costs[numbers.random(costs.shape) < rng.choice([0, 0.2, 0.4])] = math.inf
    edge_cost, cell_size = rng.choice(["enter", "mean"]), rng.choice([(1, 1), (1, 1), (0.3, 2)])
    oracle = Oracle(costs, *rule, edge_cost, cell_size)
    check_pairs(oracle, oracle.grid(zero="wall"), rng, "bidirectional")


@pytest.mark.parametrize("moves", [4, 8])
def test_nearly_equal_costs_are_not_reopened_again_and_again(moves):
    rng = np.random.default_rng(0)
    is_open = rng.random((300, 300)) > 0.0005
    costs = is_open * (1 + 9 * np.exp(-ndimage.distance_transform_edt(is_open) / 4))
    grid, pairs = wayout.Grid(costs, moves=moves), rng.choice(np.argwhere(is_open), (20, 2))
    ours, astar = (
        [wayout.solve(grid, *pair, algorithm=name) for pair in pairs] for name in ("auto", "astar")
    )
    assert {result.algorithm for result in ours} == {"bidirectional"}
    assert [r.cost for r in ours] == pytest.approx([r.cost for r in astar], rel=1e-10)
    assert sum(r.expanded for r in ours) < 3 * sum(r.expanded for r in astar)


@pytest.mark.parametrize("moves", [4, 8])
def test_a_wide_region_of_the_least_cost_is_crossed_and_not_flooded(moves):
    costs = np.ones((400, 600))
    costs[:, :200] = 1.2
    result = wayout.solve(wayout.Grid(costs, moves=moves), (5, 199), (390, 420))
    assert result.algorithm == "bidirectional" and result.expanded < 20 * result.steps


@pytest.mark.parametrize(
    "costs",
    [np.pad([[5]], 20, constant_values=1), np.arange(400).reshape(20, 20) ** 3 + 1],
    ids=["nearly all the cheapest", "a vast range"],
)
def test_auto_keeps_to_astar_where_that_is_faster(costs):
    assert wayout.solve(wayout.Grid(costs), (0, 0), (19, 19)).algorithm == "astar"


@pytest.mark.parametrize("rule", RULES[1:], ids=str)
@settings(max_examples=30)
@given(draws=st.data(), rng=randoms)
def test_jps_plus(both_ways, tiny_frontiers, rule, draws, rng):
    oracle = draws.draw(oracles("unit", rule, longest=20))
    grid = oracle.grid()
    grid._engine.index.jump_table.complete(Budget())
    assert (
        grid._engine.index.method_for(1, Budget()) is grid._engine.index.jump_table.with_diagonals
    )
    check_pairs(oracle, grid, rng, "jps")


@pytest.mark.parametrize("corners", ["never", "cut", "squeeze"])
@pytest.mark.parametrize("kind", ["backtracker", "open"])
def test_jps_plus_on_long_corridors_and_long_diagonals(kind, corners):
    rng = np.random.default_rng(3)
    is_open = rng.random((301, 301)) > 0.0002
    if kind != "open":
        is_open = np.isfinite(wayout.generate(kind, 301, seed=1, loops=0.1).costs)
    grid = wayout.Grid(is_open, moves=8, corners=corners)
    for _ in ("fresh", "edited"):
        grid._engine.index.jump_table.complete(Budget())
        for pair in rng.choice(np.argwhere(np.isfinite(grid.costs)), (40, 2)):
            ours, astar = wayout.solve(grid, *pair), wayout.solve(grid, *pair, algorithm="astar")
            assert (ours.cost, ours.steps) == (astar.cost, astar.steps)
            assert ours.algorithm == "jps" or not ours
        grid[140:160, 150] = 0


@pytest.mark.parametrize("highest", [1, 9])
def test_searches_go_on_when_the_stamps_run_out(highest):
    rng = np.random.default_rng(0)
    grid = wayout.Grid(rng.integers(1, highest + 1, (9, 9)))
    pairs = rng.integers(9, size=(7, 2, 2))
    expected = [wayout.solve(grid, *pair, algorithm="dijkstra").cost for pair in pairs]
    repeats = 3 * LAST_STAMP // STAMP_STEP // len(pairs)
    many = np.tile(pairs, (repeats, 1, 1))
    assert [wayout.solve(grid, *map(tuple, pair)).cost for pair in many] == expected * repeats
    assert wayout.solve_many(grid, many, workers=1).costs.tolist() == expected * repeats


@given(oracles(), st.sampled_from(ALGORITHMS), randoms)
def test_the_fast_solve_answers_as_the_general_path_does(oracle, algorithm, rng):
    start, goal = rng.choices(oracle.cells, k=2)
    short = wayout.solve(oracle.grid(), start, goal, algorithm=algorithm)
    general = wayout.Solver(oracle.grid(), algorithm).solve(start, goal)
    assert (
        short == general and type(short) is wayout.Result and type(short.cost) is type(general.cost)
    )


def test_the_fast_solve_builds_no_query(monkeypatch):
    monkeypatch.setattr("wayout.search.solver.Query", None)
    assert wayout.solve(wayout.Grid([[1, 2]]), (0, 0), (np.int8(0), np.uint64(1))).cost == 2


@pytest.mark.parametrize(
    "cell", [(-1, 0), (-2, 0), (-3, 1), (0, 3), (2, 0), (9, 9), (2**70, 0), (0.0, 0), (0,), (0, 2)]
)
def test_the_fast_solve_leaves_bad_cells_to_the_general_one(cell):
    grid = wayout.Grid([[1, 1, 0], [1, 1, 1]])
    for pair, role in (((cell, (0, 0)), "start"), (((0, 0), cell), "goal")):
        with pytest.raises(wayout.InputError, match=f"the {role} "):
            wayout.solve(grid, *pair)


def test_a_subclass_of_grid_is_asked_about_its_cells():
    class Wrapping(wayout.Grid):
        def check_state(self, state, role):
            return state[0], (state[1] + 1) % 3

    assert wayout.solve(Wrapping([[1, 1, 1]]), (0, 0), (0, 2)).path == [(0, 1), (0, 0)]
