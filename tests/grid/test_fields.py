import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import maze, oracles

import wayout


@given(oracles(), st.randoms(use_true_random=True), st.booleans(), st.sampled_from([None, 4.01]))
def test_distances(both_ways, oracle, rng, reverse, max_cost):
    starts = rng.choices(oracle.cells, k=rng.choice([1, 3]))
    each = [oracle.costs_from(start, reverse=reverse) for start in starts]
    expected = np.full(oracle.costs.shape, math.inf)
    for cell in oracle.cells:
        expected[cell] = min(costs[cell] for costs in each)
    expected[expected > (max_cost or math.inf)] = math.inf

    grid = oracle.grid()
    field = wayout.distances(grid, starts=starts, reverse=reverse, max_cost=max_cost)
    wayout.distances(grid, rng.choice(oracle.cells))  # A field is a snapshot.
    np.testing.assert_allclose(np.asarray(field), expected, rtol=1e-12)
    assert len(field) == len(list(field)) == np.isfinite(expected).sum()
    for cell, cost in np.ndenumerate(expected):
        path = field.path(cell)
        assert field[cell] == pytest.approx(cost) and (cell in field) == bool(path) == (
            cost < math.inf
        )
        if path:
            assert oracle.cost_of(path) == pytest.approx(cost)
            assert path[-1 if reverse else 0] in starts and path[0 if reverse else -1] == cell
        if reverse:
            assert field.next_step(cell) == (path[1] if len(path) > 1 else None)
            assert tuple(field.next_steps()[cell]) == (field.next_step(cell) or cell)


@given(oracles())
def test_level_sizes(both_ways, oracle):
    moves = [
        int(n) for n in oracle.costs_from(oracle.cells[0], unweighted=True).values() if n < math.inf
    ]
    assert wayout.level_sizes(oracle.grid(), oracle.cells[0]) == np.bincount(moves).tolist()


@pytest.mark.parametrize("palette", ["unit", "uniform", "small", "double"])
@given(draws=st.data())
def test_shortest_paths(palette, draws):
    oracle = draws.draw(oracles(palette, longest=6))
    start, goal = oracle.cells[0], oracle.cells[-1]
    graph = nx.DiGraph()
    graph.add_nodes_from(oracle.cells)
    cost_to = oracle.costs_from(start)
    for a, b in np.argwhere(oracle.weights < math.inf):
        here, there = oracle.cells[a], oracle.cells[b]
        if cost_to[here] < math.inf and math.isclose(
            cost_to[here] + oracle.weights[a, b], cost_to[there]
        ):
            graph.add_edge(here, there)
    expected = [[start]] if start == goal else sorted(nx.all_simple_paths(graph, start, goal))
    for target in (goal, lambda cell: cell == goal):
        paths = wayout.shortest_paths(oracle.grid(), start, target)
        assert sorted(map(list, paths)) == expected and paths.count == len(expected)
        assert paths.states == {cell for path in expected for cell in path}


def test_the_count_is_a_big_integer_and_iteration_is_lazy():
    paths = wayout.shortest_paths(wayout.Grid(np.ones((150, 200))), (0, 0), (149, 199))
    assert paths.count == math.comb(348, 149) and len(next(iter(paths))) == 349


def test_budgets_and_bad_arguments():
    grid = maze("S.../...E")
    assert wayout.level_sizes(grid, max_expanded=8) == [1, 2, 2, 2, 1]
    for survey in (wayout.distances, wayout.level_sizes, wayout.shortest_paths):
        with pytest.raises(wayout.LimitError, match="max_expanded"):
            survey(grid, max_expanded=7)
    for options in ({"max_cost": -1}, {"starts": []}, {"start": (0, 0), "starts": [(0, 0)]}):
        with pytest.raises(wayout.InputError):
            wayout.distances(grid, **options)
    with pytest.raises(wayout.InputError, match="outside"):
        wayout.distances(grid)[9, 9]
    with pytest.raises(wayout.InputError, match="needs a grid"):
        wayout.distances(lambda n: [], 0, reverse=True)
    with pytest.raises(wayout.LimitError, match="too large"):
        wayout.distances(wayout.Grid([[1e308] * 4]), (0, 0))


def test_idastar_on_a_grid():
    assert wayout.solve(maze("S.#./.3#./...E"), algorithm="idastar").cost == 5
    assert wayout.solve(maze("S...#./....#./....#E"), algorithm="idastar").status == "no_path"


def test_a_cost_that_ties_with_max_cost_is_within_it():
    assert len(wayout.distances(wayout.Grid([[0.1] * 9]), (0, 0), max_cost=0.3)) == 4
    assert len(wayout.distances(lambda n: [(n + 1, 0.1)], 0, max_cost=0.3)) == 4
    assert len(wayout.distances(lambda n: [(n + 1, 10**12 + 1)], 0, max_cost=10**12)) == 1
