import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ALGORITHMS, PALETTES, RULES, Recorder, check, close, oracles

import wayout


@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize("palette", PALETTES)
@settings(max_examples=20)
@given(draws=st.data())
def test_every_algorithm_rule_and_cost_type(both_ways, palette, rule, draws):
    oracle = draws.draw(oracles(palette, rule))
    grid, rng = oracle.grid(), draws.draw(st.randoms(use_true_random=True))
    for count in (1, 1, 3, 40):
        start, *goals = rng.choices(oracle.cells, k=1 + count)
        for algorithm in ALGORITHMS:
            result = wayout.solve(grid, start, goals=goals, algorithm=algorithm)
            check(oracle, result, start, goals, algorithm)


@given(
    oracles(),
    st.randoms(use_true_random=True),
    st.sampled_from(["manhattan", "octile", "euclidean"]),
)
def test_named_heuristics(oracle, rng, heuristic):
    grid, (start, goal) = oracle.grid(), rng.choices(oracle.cells, k=2)
    check(oracle, wayout.solve(grid, start, goal, heuristic=heuristic), start, [goal], "auto")
    overestimates = heuristic == "manhattan" and grid.moves == 8
    result = wayout.solve(grid, start, goal, heuristic=heuristic, algorithm="astar")
    check(oracle, result, start, [goal], "any path" if overestimates else "astar")


@given(oracles(), st.randoms(use_true_random=True), st.sampled_from(ALGORITHMS))
def test_predicates_and_heuristic_functions(oracle, rng, algorithm):
    grid, (start, goal) = oracle.grid(), rng.choices(oracle.cells, k=2)
    result = wayout.solve(grid, start, lambda cell: cell == goal, algorithm=algorithm)
    check(oracle, result, start, [goal], algorithm)

    left = oracle.costs_from(goal, reverse=True)
    erratic = {cell: rng.random() * cost if cost < math.inf else 0 for cell, cost in left.items()}
    if left[start] < math.inf:
        result = wayout.solve(grid, start, goal, heuristic=erratic.get, algorithm=algorithm)
        check(oracle, result, start, [goal], algorithm)


@given(oracles(), st.randoms(use_true_random=True), st.sampled_from(ALGORITHMS))
def test_partial_ends_at_the_nearest_expanded_cell(both_ways, oracle, rng, algorithm):
    start = rng.choice(oracle.cells)
    goals = [tuple(map(rng.randrange, oracle.costs.shape)) for _ in range(rng.choice([1, 3]))]
    recorder, limit = Recorder(), rng.choice([None, 1, 5])
    result = wayout.solve(
        oracle.grid(),
        start,
        goals=goals,
        algorithm=algorithm,
        partial=True,
        max_expanded=limit,
        observers=[recorder],
    )

    def distance(cell):
        return min((cell[0] - row) ** 2 + (cell[1] - col) ** 2 for row, col in goals)

    nearest, cost = min(
        (distance(e.state), e.cost) for e in recorder.events if e.kind == "expanded"
    )
    assert result.path[0] == start and distance(result.path[-1]) == nearest
    assert close(result.cost, cost) and close(result.cost, oracle.cost_of(result.path))
    assert result.found == (nearest == 0)


@given(oracles(), st.randoms(use_true_random=True), st.sampled_from(ALGORITHMS))
def test_observers_see_the_search_that_runs_without_them(oracle, rng, algorithm):
    grid, (start, goal), recorder = oracle.grid(), rng.choices(oracle.cells, k=2), Recorder()
    result = wayout.solve(grid, start, goal, algorithm=algorithm, observers=[recorder])
    if algorithm != "auto":
        assert result == wayout.solve(grid, start, goal, algorithm=algorithm)
    assert len(recorder.expanded) == len(set(recorder.expanded)) == result.expanded

    reached, peak = {start}, 1
    for count, cell in enumerate(recorder.expanded, 1):
        assert cell in reached
        if cell != goal:
            reached.update(neighbour for neighbour, _ in grid.successors(cell))
            peak = max(peak, len(reached) - count)
    assert result.peak_frontier == peak
