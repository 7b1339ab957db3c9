import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from support import maze, oracles

import wayout


@given(
    oracles(longest=25),
    st.sampled_from([0, 0.9, 1, 1.4, math.sqrt(2), 2, 2.5, 5, 1e300]),
    st.integers(1, 60),
)
def test_inflate_is_the_exact_distance_transform(both_ways, oracle, radius, sparseness):
    costs = oracle.costs
    costs[np.isinf(costs) & (np.arange(costs.size).reshape(costs.shape) % sparseness > 0)] = 1
    grid, expected = oracle.grid(), costs.copy()
    if np.isinf(costs).any():
        expected[ndimage.distance_transform_edt(np.isfinite(costs)) <= radius] = math.inf
    assert np.array_equal(grid.inflate(radius).costs, expected)
    assert np.array_equal(grid.costs, costs)


def test_a_radius_on_oblong_cells():
    is_open = np.random.default_rng(0).random((40, 50)) > 0.01
    expected = ndimage.distance_transform_edt(is_open, sampling=(2, 0.7)) > 4.5
    assert np.array_equal(
        np.isfinite(wayout.Grid(is_open, cell_size=(2, 0.7)).inflate(4.5, units="map").costs),
        expected,
    )


@given(oracles(), st.integers(1, 5) | st.just(10**9), st.integers(1, 7))
def test_a_unit_pays_for_the_dearest_cell_under_it(oracle, rows, cols):
    expected = np.full(oracle.costs.shape, math.inf)
    for row, col in np.ndindex(expected.shape):
        under = oracle.costs[row : row + rows, col : col + cols]
        if under.shape == (rows, cols):
            expected[row, col] = under.max()
    assert np.array_equal(oracle.grid().for_agent((rows, cols)).costs, expected)


def test_a_large_unit_does_not_fit_a_door():
    grid = maze("..#../...../..#..")
    assert wayout.solve(grid.for_agent(1), (0, 0), (0, 3)).steps == 5
    assert wayout.solve(grid.for_agent(2), (0, 0), (0, 3)).status == "no_path"
    with pytest.raises(wayout.InputError, match="no room for a unit of 2x2"):
        wayout.solve(grid.for_agent(2), (0, 0), (0, 4))


def test_the_new_grid_keeps_rules_ends_and_links():
    grid = maze("S...#...E./....#.....", moves=8, cell_size=2)
    grid.link((0, 1), (0, 7), 5)
    for other in (grid.inflate(1), grid.for_agent(2)):
        assert wayout.solve(other).cost == 9


@pytest.mark.parametrize(
    "act",
    [
        lambda: maze("SE").inflate(-1),
        lambda: maze("SE").inflate(math.nan),
        lambda: maze("SE").for_agent(0),
        lambda: maze("SE").for_agent(1.5),
        lambda: maze("+--+--+/|S |E |/+  +  +/|     |/+--+--+").for_agent(2),
    ],
)
def test_bad_input(act):
    with pytest.raises(wayout.InputError):
        act()
