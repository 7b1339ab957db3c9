"""Links and cell sizes change what a move costs, so every search is held to the oracle again."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CHEAPEST, Oracle, check, oracles

import wayout

randoms = st.randoms(use_true_random=True)


@st.composite
def fitted(draw):
    oracle, rng = draw(oracles(draw(st.sampled_from(["unit", "small", "double"])))), draw(randoms)
    pairs = [tuple(rng.choices(oracle.cells, k=2)) for _ in range(rng.choice([0, 1, 4, 40]))]
    links = [(pair, rng.choice([0, 1, 2.5, 30])) for pair in pairs if math.dist(*pair) > 1.5]
    size = rng.choice([(1, 1), (1, 1), (30, 30), (0.05, 0.05), (2, 7)])
    return Oracle(oracle.costs, **oracle.options | {"cell_size": size}, links=links)


@given(fitted(), randoms)
def test_searches(both_ways, oracle, rng):
    grid = pickle.loads(pickle.dumps(oracle.grid()))
    for count in (1, 1, 3):
        start, *goals = rng.choices(oracle.cells, k=1 + count)
        for algorithm in [
            *CHEAPEST,
            "bfs",
            "dfs",
            *["jps"] * (grid.moves == 8 and grid._board.is_plain),
        ]:
            result = wayout.solve(grid, start, goals=goals, algorithm=algorithm)
            check(oracle, result, start, goals, "auto" if algorithm == "jps" else algorithm)
        check(oracle, wayout.solve(grid, start, goals.__contains__), start, goals, "auto")
        steered = wayout.solve(grid, start, goals=goals, heuristic=grid.heuristic_for(goals, None))
        check(oracle, steered, start, goals, "auto")


@pytest.mark.slow
@given(fitted(), randoms)
def test_batches_prepared_or_not(oracle, rng):
    grid, pairs = oracle.grid(), [rng.choices(oracle.cells, k=2) for _ in range(8)]
    for _ in range(2):
        for result, (start, goal) in zip(wayout.solve_many(grid, pairs), pairs, strict=True):
            check(oracle, result, start, [goal], "auto")
            check(oracle, wayout.solve(grid, start, goal), start, [goal], "auto")
        grid.prepare()


@given(fitted(), randoms, st.booleans())
def test_fields(both_ways, oracle, rng, reverse):
    start, grid = rng.choice(oracle.cells), oracle.grid()
    reach = rng.choice([math.inf, 3.01 * oracle.options["cell_size"][0]])
    field = wayout.distances(grid, start, reverse=reverse, max_cost=reach)
    expected = {c: d for c, d in oracle.costs_from(start, reverse=reverse).items() if d < reach}
    assert dict(field) == pytest.approx(expected) and len(field) == len(expected)
    for cell, cost in expected.items():
        assert oracle.cost_of(path := field.path(cell)) == pytest.approx(cost)
        if reverse and cell != start:
            assert field.next_step(cell) == path[1] == tuple(field.next_steps()[cell])
    moves = [n for n in oracle.costs_from(start, unweighted=True).values() if n < math.inf]
    assert wayout.level_sizes(grid, start) == np.bincount(np.array(moves, int)).tolist()


@given(fitted(), randoms, st.sampled_from([1.2, 3]))
def test_fleeing_heads_for_the_best_refuge(oracle, rng, foresight):
    threat = rng.choice(oracle.cells)
    near = wayout.distances(oracle.grid(), threat, max_cost=rng.choice([None, 3]))
    away, costs = near.fleeing(foresight), np.full(oracle.costs.shape, math.inf)
    refuges = [cell for cell in near if cell != threat]
    assert set(away) == set(refuges)
    if refuges:
        costs = oracle.weights[np.ix_(*[[oracle.number[cell] for cell in refuges]] * 2)]
        np.fill_diagonal(costs, 0)
        for via in range(len(costs)):
            costs = np.minimum(costs, costs[:, via, None] + costs[via])
        best = (costs - foresight * np.array([near[cell] for cell in refuges])).min(axis=1)
        for cell, score in zip(refuges, best, strict=True):
            path = away.path(cell)
            assert oracle.cost_of(path) - foresight * near[path[-1]] == pytest.approx(
                score, abs=1e-9
            )


def test_a_portal_opens_shuts_and_goes():
    grid, ends = wayout.Grid([[1] * 10]), ((0, 2), (0, 8))
    grid.prepare()
    grid.link((0, 0), (0, 9), 1)
    result = wayout.solve(grid, *ends, algorithm="astar")
    assert (result.steps, result.cost, wayout.solve(grid, *ends).cost) == (4, 4, 4)
    assert wayout.shortest_paths(grid, *ends).count == 1
    assert wayout.solve(grid, *ends, algorithm="idastar").cost == 4
    grid[0, 9] = 0
    assert wayout.solve(grid, *ends).cost == 6
    grid[0, 9] = 1
    grid.unlink((0, 9), (0, 0), both_ways=False)
    assert (wayout.solve(grid, *ends).cost, wayout.solve(grid, *ends[::-1]).cost) == (4, 6)
    grid.unlink((0, 9), (0, 0))
    assert (grid.links, wayout.solve(grid, *ends).cost) == ([], 6)


def test_one_cell_with_thousands_of_links():
    grid = wayout.Grid(np.ones((2, 3000)))
    for col in range(3000):
        grid.link((0, 0), (1, col), 2)
    assert wayout.solve(grid, (0, 2999), (0, 1500)).cost == 6


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda grid: grid.link((0, 0), (0, 1)), "in a wall"),
        (lambda grid: grid.link((0, 0), (0, 0)), "two cells"),
        (lambda grid: grid.link((0, 0), (0, 3)), "outside"),
        (lambda grid: grid.link((0, 0), (0, 2), -1), "0 or more"),
        (lambda grid: grid.link((0, 0), (0, 2), math.nan), "0 or more"),
        (lambda grid: grid.unlink((0, 0), (0, 2)), "no link"),
        (lambda grid: wayout.Grid([[1]], cell_size=0), "cell_size"),
        (lambda grid: wayout.distances(grid, (0, 0)).fleeing(1), "above 1"),
    ],
)
def test_bad_input(act, message):
    with pytest.raises(wayout.InputError, match=message):
        act(wayout.Grid([[1, 0, 1]]))


@pytest.mark.parametrize("algorithm", ["auto", "dijkstra", "astar"])
def test_with_oblong_cells_a_detour_can_beat_a_straight_step(algorithm):
    grid = wayout.Grid([[1, 100], [100, 1]], moves=8, cell_size=(10, 1))
    result = wayout.solve(grid, (0, 0), (1, 0), algorithm=algorithm)
    assert result.cost == pytest.approx(101**0.5 + 100)
