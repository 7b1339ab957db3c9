"""Jump points, the hierarchy, landmarks and components all answer as the oracle does."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PALETTES, RULES, check, maze, oracles

import wayout

randoms = st.randoms(use_true_random=True)


def ask_around(oracle, grid, rng, algorithm="auto"):
    """The names of the methods that ran."""
    names = set()
    for count in (1, 1, 1, 1, 2, 5, 70):
        start, *goals = rng.choices(oracle.cells, k=1 + count)
        result = wayout.solve(grid, start, goals=goals, algorithm=algorithm)
        check(oracle, result, start, goals, "auto")
        names.add(result.algorithm)
    return names


def check_prepared(oracle, grid, rng):
    """A grid of one cost must get the hierarchy, and not the landmarks that it falls back to."""
    has_one_cost = len({oracle.costs[cell] for cell in oracle.cells}) == 1
    expected = "hierarchy" if has_one_cost else "landmarks"
    if has_one_cost and not oracle.costs[oracle.cells[0]]:  # Only the steps can then be fewer.
        expected = "bfs"
    assert wayout.solve(grid, oracle.cells[0], oracle.cells[0]).algorithm == expected
    assert ask_around(oracle, grid, rng) <= {expected, "components", "astar"}  # A* for 70 goals.


@pytest.mark.parametrize("rule", RULES[1:], ids=str)
@given(draws=st.data(), rng=randoms)
def test_jump_points(both_ways, rule, draws, rng):
    oracle = draws.draw(oracles(rng.choice(["unit", "uniform"]), rule, longest=20))
    assert ask_around(oracle, oracle.grid(), rng, "jps") == {"jps"}


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize("palette", PALETTES)
@settings(max_examples=15)
@given(draws=st.data(), rng=randoms)
def test_prepared(palette, rule, draws, rng):
    oracle = draws.draw(oracles(palette, rule, longest=20))
    grid = oracle.grid()
    grid.prepare()
    for each in (grid, pickle.loads(pickle.dumps(grid)), grid.copy()):
        check_prepared(oracle, each, rng)


@settings(max_examples=20)
@given(oracles(longest=7), randoms)
def test_preparing_both_ways(both_ways, oracle, rng):
    grid = oracle.grid()
    grid.prepare()
    check_prepared(oracle, grid, rng)


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize("walls", [0, 0.01, 0.08, 0.25, 0.4])
def test_maps_too_large_for_the_oracle(monkeypatch, rule, walls):
    monkeypatch.setattr("wayout.grid.index.prepare.WORK_PER_JUMP_POINT", math.inf)
    monkeypatch.setattr("wayout.grid.index.hierarchy.ARCS_PER_CELL", 100)
    monkeypatch.setattr("wayout.grid.index.hierarchy.WORK_PER_CELL", 10**7)
    rng = np.random.default_rng(1)
    is_open = rng.random((150, 220)) >= walls
    grid = wayout.Grid(is_open, moves=rule[0], corners=rule[1])
    pairs = rng.choice(np.argwhere(is_open), (60, 2))
    expected = [wayout.solve(grid, *pair, algorithm="dijkstra").cost or 0 for pair in pairs]
    for _ in ("unprepared", "prepared"):
        results = [wayout.solve(grid, *pair) for pair in pairs]
        assert [result.cost or 0 for result in results] == pytest.approx(expected, rel=1e-9)
        for result in filter(None, results[:10]):
            path = result.path
            steps = [dict(grid.successors(path[i]))[path[i + 1]] for i in range(result.steps)]
            assert sum(steps) == pytest.approx(result.cost)
        grid.prepare()
    assert {result.algorithm for result in results if result} == {"hierarchy"}


@pytest.mark.slow
def test_too_dense_a_subgoal_graph_falls_back_to_landmarks(monkeypatch):
    grid = wayout.generate("caves", 100, seed=1)
    expected = wayout.solve(grid).cost
    for limit in ("ARCS_PER_CELL", "WORK_PER_CELL"):
        with monkeypatch.context() as patch:
            patch.setattr(f"wayout.grid.index.hierarchy.{limit}", 0)
            (copy := grid.copy()).prepare()
        result = wayout.solve(copy)
        assert (result.algorithm, result.cost) == ("landmarks", expected)


def test_auto_takes_to_jumping_only_once_that_would_have_paid():
    grid = wayout.generate("backtracker", (101, 101), seed=1)
    grid = wayout.Grid(grid.costs, moves=8, start=grid.start, goals=grid.goals)
    methods = [wayout.solve(grid).algorithm for _ in range(60)]
    assert (methods[0], methods[-1]) == ("astar", "jps")
    assert wayout.solve(grid, max_expanded=10**6).algorithm == "astar"


def test_a_goal_in_another_component_is_answered_at_once():
    grid = wayout.Grid(np.ones((90, 90)))
    grid[:, 80] = 0
    results = [wayout.solve(grid, (0, 0), (0, 89)) for _ in range(6)]
    assert results[0].expanded == 90 * 80
    assert (results[-1].status, results[-1].expanded) == ("no_path", 0)
    grid[50, 80] = 1
    assert wayout.solve(grid, (0, 0), (0, 89)).cost == 189


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e12, 1e290])
def test_landmarks_at_any_scale(scale):
    costs = np.random.default_rng(2).uniform(1, 1000, (30, 30)) * scale
    grid = wayout.Grid(costs, moves=8)
    expected = wayout.solve(grid, (0, 3), (29, 20), algorithm="dijkstra").cost
    grid.prepare()
    assert math.isclose(wayout.solve(grid, (0, 3), (29, 20)).cost, expected, rel_tol=1e-9)


@pytest.mark.parametrize(
    ("space", "options", "reason"),
    [
        (maze("S./.E"), {}, "8 moves"),
        (maze("S3/.E", moves=8), {}, "cost the same"),
        (maze("S./.E", moves=8), {"heuristic": lambda cell: 0}, "not functions"),
        (maze("S./.E", moves=8), {"partial": True}, "partial"),
        (wayout.Lock(), {"start": "0000", "goal": "0001"}, "needs a grid"),
    ],
)
def test_jump_points_say_where_they_do_not_fit(space, options, reason):
    with pytest.raises(wayout.InputError, match=f"{reason}.*choose from auto"):
        wayout.solve(space, algorithm="jps", **options)


@pytest.mark.parametrize(("walls", "method"), [(0.25, "hierarchy"), (0.02, "jps")])
def test_the_method_that_does_less_work_is_kept(monkeypatch, walls, method):
    """No clock decides it, and a hierarchy that will lose is given up early."""
    monkeypatch.setattr("wayout._jit.clock", None)
    if method == "jps":
        monkeypatch.setattr("wayout.grid.index.hierarchy.pack_hierarchy", None)
    is_open = np.random.default_rng(0).random((300, 300)) >= walls
    is_open[:4, :4] = is_open[-4:, -4:] = True
    grid = wayout.Grid(is_open, moves=8, start=(0, 0), goals=[(299, 299)])
    expected = wayout.solve(grid).cost
    grid.prepare()
    for result in map(wayout.solve, (grid, grid.copy())):
        assert (result.algorithm, result.cost) == (method, pytest.approx(expected))


def test_a_jump_table_is_built_over_several_calls_that_time_out():
    grid = wayout.generate("caves", 60, seed=1, moves=8)
    for _ in range(50):
        assert wayout.solve(grid, algorithm="jps", timeout=0).status == "gave_up"
    assert not grid._engine.index.jump_table.stale_cells
    assert wayout.solve(grid, algorithm="jps").cost == wayout.solve(grid, algorithm="astar").cost
