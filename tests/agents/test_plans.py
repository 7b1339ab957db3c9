"""`solve_together`, against an independent checker and brute force."""

import json

import numpy as np
import pytest
from collisions import check_plan, least_cost

import wayout
from wayout._jit import interpreted
from wayout.agents import cbs

SWAP = [((0, 0), (0, 2)), ((0, 2), (0, 0))]


@pytest.mark.slow
@pytest.mark.parametrize("patience", [0, 300], ids=["joint search", "conflict-based search"])
def test_tiny_maps_agree_with_brute_force(scatter, patience, monkeypatch):
    monkeypatch.setattr(cbs, "_NODES_BEFORE_JOINT_SEARCH", patience)
    found = 0
    for seed in range(patience, patience + 12):
        space, pairs = scatter(seed, 3, 2 + seed % 2)
        least = least_cost(space, pairs)
        plans = [wayout.solve_together(space, pairs, optimal=each) for each in (False, True)]
        assert {plan.status for plan in plans} == {"no_path" if least is None else "found"}, seed
        assert plans[1].cost == least, seed
        for plan in filter(None, plans):
            check_plan(space, pairs, plan)
            found += 1
    assert found


@pytest.mark.slow
def test_crowded_plans_are_valid_and_improve(scatter):
    gains = []
    for seed in range(40):
        space, pairs = scatter(seed, 10, 18)
        pairs = [pair for pair in pairs if wayout.solve(space, *pair)]
        first = wayout.solve_together(space, pairs, timeout=0.1)
        if first and len(gains) < 3:
            better = wayout.solve_together(space, pairs, improve=0.05)
            check_plan(space, pairs, first)
            check_plan(space, pairs, better)
            gains.append(first.cost - better.cost)
        if len(gains) == 3:
            break
    assert min(gains) >= 0 and max(gains) > 0


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"optimal": True}])
def test_a_seed_gives_one_plan_however_it_runs(options):
    grid = wayout.Grid(np.ones((5, 5)), moves=8)
    pairs = [((row, 0), (4 - row, 4)) for row in range(4)]
    plan = wayout.solve_together(grid, pairs, seed=7, **options)
    with interpreted():
        assert wayout.solve_together(grid, pairs, seed=7, timeout=99, **options).paths == plan.paths
        check_plan(grid, pairs, wayout.solve_together(grid, pairs, improve=0.05))
    assert np.asarray(plan).shape == (plan.makespan + 1, 4, 2)


def test_two_agents_swap_in_a_long_corridor():
    grid = wayout.Grid([[1] * 60, [0, 1] + [0] * 58])
    pairs = [((0, 58), (0, 59)), ((0, 59), (0, 58))]
    check_plan(grid, pairs, plan := wayout.solve_together(grid, pairs))
    assert plan.makespan < 130


def test_no_plan():
    assert wayout.solve_together(wayout.Grid([[1, 1, 1]]), SWAP).status == "no_path"
    plan = wayout.solve_together(wayout.Grid([[1, 0, 1, 1]]), [((0, 3), (0, 3)), SWAP[0]])
    assert (plan.status, plan.cut_off, plan.paths, plan.cost) == ("no_path", (1,), (), None)
    assert wayout.solve_together(wayout.Grid([[1]]), []).cost == 0


@pytest.mark.parametrize("budget", [{"timeout": 0.05}, {"max_memory": 99}, {"max_memory": 10**5}])
def test_budgets_end_a_hopeless_search(budget):
    grid = wayout.Grid([[1, 1, 1, 0, *[1] * 40]])
    pairs = SWAP + [((0, col), (0, col + 20)) for col in range(4, 20)]
    assert wayout.solve_together(grid, pairs, **budget).status == "gave_up"


@pytest.mark.parametrize(
    ("pairs", "options", "words"),
    [
        ([SWAP[0], ((0, 0), (0, 1))], {}, r"agents 0 and 1 have the same start, \(0, 0\)"),
        ([SWAP[0], ((0, 1), (0, 2))], {}, "agents 0 and 1 have the same goal"),
        ([SWAP[0], ((0, 1), (1, 0))], {}, r"agent 1: the goal \(1, 0\) is in a wall"),
        ([SWAP[0], 3], {}, "none for agent 1"),
        (SWAP, {"improve": -1}, "improve must"),
        (SWAP, {"improve": 1, "optimal": True}, "not both"),
        (SWAP, {"seed": 0.5}, "seed must"),
    ],
)
def test_bad_arguments(pairs, options, words):
    with pytest.raises(wayout.InputError, match=words):
        wayout.solve_together(wayout.Grid([[1, 1, 1], [0, 1, 0]]), pairs, **options)


def instance(data, name, count):
    rows = np.loadtxt(data / f"agents/{name}-random-1.scen", int, skiprows=1, usecols=(5, 4, 7, 6))
    pairs = [(tuple(row[:2]), tuple(row[2:])) for row in rows[:count].tolist()]
    return wayout.load(data / f"agents/{name}.map", moves=4), pairs


def test_the_published_optimum(data):
    grid, pairs = instance(data, "random-32-32-20", 20)
    check_plan(grid, pairs, plan := wayout.solve_together(grid, pairs, optimal=True))
    assert plan.cost == 413


@pytest.mark.slow
def test_the_published_lower_bounds(data):
    for known in json.loads((data / "agents/reference.json").read_text())[:2]:
        grid, pairs = instance(data, known["map"], known["agents"])
        check_plan(grid, pairs, plan := wayout.solve_together(grid, pairs, improve=0.1))
        assert plan.lower_bound == known["lower_bound"]


def test_a_plan_on_nodes_of_mixed_shapes():
    graph = wayout.Graph([((1, (2, 3)), "a", 1), ("a", 5, 1)])
    plan = wayout.solve_together(graph, [((1, (2, 3)), 5)])
    assert np.asarray(plan).tolist() == [[(1, (2, 3))], ["a"], [5]]


def test_a_wait_has_directions():
    path = wayout.Grid([[1, 1]]).path_of([(0, 0), (0, 0), (0, 0), (0, 1)])
    assert str(path.directions()) == "wait 2, right 1"
