"""What a caller may pass, and what it is told when it may not."""

import dataclasses
from fractions import Fraction

import numpy as np
import pytest
from support import maze

import wayout

COSTS = np.array([[1, 9, 1, 1], [2, 0, 0, 1], [1, 1, 3, 1]])


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


SPELLINGS = {
    "lists": COSTS.tolist(),
    "fortran": np.asfortranarray(COSTS),
    "strided": np.repeat(COSTS, 2, axis=1)[:, ::2],
    "reversed": COSTS[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": read_only(COSTS),
    "masked": np.ma.masked_less(np.where(COSTS, COSTS, -9999), 0),
    "masked rows": list(np.ma.masked_equal(np.where(COSTS, COSTS, 5), 5)),
    "fractions": [[Fraction(int(cost)) for cost in row] for row in COSTS],
    "nan": np.where(COSTS, COSTS, np.nan),
    **{
        code: COSTS.astype(code) for code in [">i4", ">f8", ">u2", "i1", "u8", "f2", "f4", "g", "O"]
    },
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_any_array_like(spelling):
    grid = wayout.Grid(SPELLINGS[spelling])
    assert np.array_equal(grid.costs, np.where(COSTS, COSTS, np.inf))
    assert wayout.solve(grid, (0, 0), (0, 3)).cost == 10


def test_the_grid_keeps_its_own_copy():
    costs = np.ones((1, 3))
    grid = wayout.Grid(costs)
    costs[0, 1] = 0
    assert wayout.solve(grid, (0, 0), (0, 2)).found
    with pytest.raises(ValueError, match="read-only"):
        grid.costs[0, 1] = 0


def test_from_walls():
    grid = wayout.Grid.from_walls([[0, 7], [False, np.nan]], moves=8)
    assert grid.costs.tolist() == [[1, np.inf], [1, np.inf]] and grid.moves == 8


@pytest.mark.parametrize(
    ("costs", "options", "words"),
    [
        ([[1, 1], [1, -2]], {}, r"cell \(1, 1\) has the negative cost -2"),
        ([[1, -np.inf]], {}, r"cell \(0, 1\)"),
        ([], {}, "empty"),
        ([[]], {}, "empty"),
        ([1, 2], {}, "2-D"),
        (np.ones((2, 2, 2, 2)), {}, "2-D"),
        (np.ones((2, 2, 2)), {"moves": 8}, "3-D grid, moves must be 6 or 18 or 26"),
        (np.ones((2, 2, 2)), {"corners": "cut"}, "'never' or 'squeeze'"),
        (np.ones((2, 2, 2)), {"cell_size": (1, 2)}, "three axes"),
        (np.ones((2, 2, 2)), {"start": (0, 0)}, "three whole numbers"),
        (np.ones((2, 2, 2)), {"hex": "odd-r"}, "2-D"),
        (np.ones((2, 2, 2)), {"elevation": [[0]]}, "2-D"),
        ([[1]], {"hex": "axial"}, "'odd-r' or 'even-r'"),
        ([[1]], {"hex": "odd-r", "moves": 8}, "moves must be 6"),
        ([[1]], {"hex": "odd-r", "cell_size": (1, 2)}, "one number"),
        ([[1]], {"turn_cost": -1}, "turn_cost"),
        ([[1]], {"slope_cost": "tobler"}, "pass elevation"),
        ([[1]], {"elevation": [[1, 2]]}, "resample"),
        ([[1]], {"elevation": [[1]], "slope_cost": "naismith"}, "'tobler' or a function"),
        ([[1, 1]], {"elevation": [[1, 2]], "slope_cost": lambda s: -s}, "gives -1 for the slope 1"),
        ([[1] * 3], {"elevation": [[1, 2, 3]], "slope_cost": lambda s: s or 1}, "array of slopes"),
        ([[1]], {"crs": "EPSG:4326"}, "needs a transform"),
        ([[1]], {"transform": (500, 30, 0, 900, 0, -30)}, "GDAL's order"),
        ([[1]], {"transform": (1, 2, 3)}, "six numbers"),
        ([[1]], {"transform": (1, 0, 0, 0, -1, 500), "crs": 4326, "cell_size": "map"}, "latitude"),
        (None, {}, "2-D"),
        ([[1, 2], [3]], {}, "one length"),
        (["#.", ".#"], {}, "wayout.load"),
        ([[1, None]], {}, r"cell \(0, 1\) holds None"),
        ([[1j]], {}, "real numbers"),
        ([[1]], {"moves": 6}, "4 or 8"),
        ([[1]], {"moves": np.array([4, 8])}, "4 or 8"),
        ([[1]], {"corners": "always"}, "'never' or 'cut' or 'squeeze'"),
        ([[1]], {"edge_cost": "leave"}, "edge_cost"),
        ([[1]], {"zero": 0}, "zero"),
        ([[0]], {"start": (0, 0)}, "in a wall"),
    ],
)
def test_bad_grids(costs, options, words):
    with pytest.raises(wayout.InputError, match=words):
        wayout.Grid(costs, **options)


def test_limits():
    with pytest.raises(wayout.LimitError, match="limit"):
        wayout.Grid(np.broadcast_to(1, (10**6, 10**6)))
    with pytest.raises(wayout.LimitError, match="too large"):
        wayout.Grid([[10**400]])
    with pytest.raises(wayout.LimitError, match="too large"):
        wayout.solve(wayout.Grid([[1e308, 1.7e308, 1e308]] * 9), (0, 0), (8, 2))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"start": (0, 1)}, r"start \(0, 1\) is in a wall"),
        ({"goal": (0, 1)}, r"goal \(0, 1\) is in a wall"),
        ({"start": (-1, 0)}, "never negative"),
        ({"goal": (0, 3)}, "outside the 2x3 grid"),
        ({"goal": (2, 0), "partial": True}, r"not \(x, y\)"),
        ({"goal": (10**30, 0)}, "outside"),
        ({"start": (0.5, 0)}, "whole numbers"),
        ({"start": {0, 1}}, "whole numbers"),
        ({"start": "00"}, "whole numbers"),
        ({"start": (0, 0, 0)}, "whole numbers"),
        ({"goals": (0, 2)}, "whole numbers"),
        ({"goals": []}, "empty"),
        ({"goals": 3}, "collection"),
        ({"goal": (0, 2), "goals": [(0, 2)]}, "both"),
        ({"algorithm": "A*"}, "choose from auto, bfs"),
        ({"algorithm": wayout.BFSStrategy}, "instance"),
        ({"heuristic": "chebyshev"}, "choose from manhattan"),
        ({"heuristic": 3}, "function"),
        ({"heuristic": lambda cell: None}, "must give a number"),
        ({"max_expanded": -1}, "max_expanded"),
        ({"max_expanded": 1.5}, "max_expanded"),
        ({"timeout": float("nan")}, "timeout"),
        ({"timeout": "1"}, "timeout"),
        ({"observers": wayout.ConsoleView()}, "must be a list"),
        ({"observers": [print]}, "notify"),
    ],
)
def test_bad_queries(arguments, words):
    with pytest.raises(wayout.InputError, match=words):
        wayout.solve(maze("S#E/..."), **arguments)


def test_generous_budgets_and_numpy_cells():
    grid = wayout.Grid(np.ones((200, 200)))
    start, goal = np.array([0, 0], np.int8), [np.uint8(199), np.uint64(199)]
    for budget in (1e6, 10**30, float("inf")):
        assert wayout.solve(grid, start, goal, max_expanded=budget, timeout=budget).cost == 398


def test_a_path_is_an_immutable_view():
    result = wayout.solve(maze("S./#E"))
    path = result.path
    assert path == [(0, 0), (0, 1), (1, 1)] and path[-1] == (1, 1) and type(path[0][0]) is int
    assert (
        path[1:] == [(0, 1), (1, 1)] and path.index((0, 1)) == 1 and hash(path) == hash(tuple(path))
    )
    assert (0, 1) in path and (1, 0) not in path and 0 not in path and (0, 1, 1) not in path
    assert np.shares_memory(np.asarray(path), np.asarray(path))
    assert np.array(path).flags.writeable
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(path)[0] = 9
    with pytest.raises(IndexError):
        path[3]
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.cost = 0
