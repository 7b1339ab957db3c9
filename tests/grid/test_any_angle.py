"""Theta* and smoothing, held to exact geometry in fractions."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Recorder, maze, oracles

import wayout
from wayout.grid.moves import COL_STEP, DIRECTIONS, ROW_STEP

randoms = st.randoms(use_true_random=True)


def is_clear(oracle, a, b):
    """Whether the line enters no wall, and passes each corner as the corner rule allows."""
    crossings = {
        Fraction(2 * line + 1, 2 * abs(end - begin))
        for begin, end in zip(a, b, strict=True)
        for line in range(abs(end - begin))
    }
    middles = [(x + y) / 2 for x, y in itertools.pairwise([Fraction(0), *sorted(crossings), 1])]
    cells = [tuple(round(p + t * (q - p)) for p, q in zip(a, b, strict=True)) for t in middles]
    rule = oracle.options["corners"] if oracle.options["moves"] == 8 else "never"
    return all(cell in oracle.number for cell in cells) and all(
        ((p[0], q[1]) in oracle.number) + ((q[0], p[1]) in oracle.number)
        >= ["squeeze", "cut", "never"].index(rule)
        for p, q in itertools.pairwise(cells)
    )


@given(st.sampled_from(["unit", "uniform"]).flatmap(lambda p: oracles(p, longest=18)), randoms)
def test_waypoints_are_clear_and_never_longer(both_ways, oracle, rng):
    grid, price = oracle.grid(), oracle.costs[oracle.cells[0]]
    for count in (1, 1, 3):
        start, *goals = rng.choices(oracle.cells, k=1 + count)
        by_steps = wayout.solve(grid, start, goals=goals)
        taut = grid.smooth(by_steps)
        for result in (taut, wayout.solve(grid, start, goals=goals, algorithm="theta")):
            assert result.status == by_steps.status
            if result:
                lines = list(itertools.pairwise(result.path))
                assert result.path[0] == start and result.path[-1] in goals
                assert all(is_clear(oracle, *line) for line in lines)
                assert result.cost == pytest.approx(price * sum(math.dist(*line) for line in lines))
                assert result.cost <= by_steps.cost * (1 + 1e-12)
        assert not any(
            is_clear(oracle, *ends) for ends in zip(taut.path, taut.path[2:], strict=False)
        )


@pytest.mark.parametrize("moves", [4, 8])
def test_a_corner_is_not_clipped(moves):
    grid = maze("S#/.E", moves=moves)
    for result in (wayout.solve(grid, algorithm="theta"), grid.smooth(wayout.solve(grid))):
        assert (result.path, result.cost) == ([(0, 0), (1, 0), (1, 1)], 2)


def test_thin_walls_block_sight():
    grid = maze("+--+--+/|S |E |/+  +  +/|     |/+--+--+")
    assert wayout.solve(grid, algorithm="theta").cost == 3


def test_theta_takes_observers_budgets_and_cell_sizes():
    grid, recorder = wayout.Grid(np.ones((40, 40)), cell_size=0.5), Recorder()
    result = wayout.solve(grid, (0, 0), (30, 39), algorithm="theta", observers=[recorder])
    assert result.cost == recorder.events[-2].cost == pytest.approx(math.hypot(30, 39) / 2)
    near = wayout.solve(grid, (0, 0), (30, 39), algorithm="theta", max_expanded=9, partial=True)
    assert (near.status, near.steps) == ("gave_up", 1)


def test_what_does_not_fit_is_refused():
    linked = maze("S..E")
    old = wayout.solve(linked)
    linked.link((0, 0), (0, 3))
    for grid, reason in (
        (linked, "no links"),
        (maze("S..E", turn_cost=1), "no turn cost"),
        (maze("S..E", hex="odd-r"), "square"),
    ):
        with pytest.raises(wayout.InputError, match=reason):
            wayout.solve(grid, algorithm="theta")
        with pytest.raises(wayout.InputError, match=reason):
            grid.smooth(old)
    for other in (maze("S.#E"), maze("SE")):
        with pytest.raises(wayout.InputError, match="solve again"):
            other.smooth(old)


@given(oracles(), randoms)
def test_corners_and_directions_give_the_path_back(oracle, rng):
    path = wayout.solve(oracle.grid(), *rng.choices(oracle.cells, k=2), algorithm="dfs").path
    walked, legs = list(path[:1]), path.directions()
    for leg in legs:
        way = DIRECTIONS.index(leg.direction)
        for _ in range(leg.steps):
            walked.append((walked[-1][0] + ROW_STEP[way], walked[-1][1] + COL_STEP[way]))
    assert walked == path and path.corners() == [*path[:1], *(leg.end for leg in legs)]
    assert all(one.direction != other.direction for one, other in itertools.pairwise(legs))
