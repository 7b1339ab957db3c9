"""The `.wayout` files in `saved/` open whole in every later release. Never write them again."""

import contextlib
import math
from pathlib import Path

import numpy as np
import pytest
from samples import sketch
from wayout_files import INDEX_MANIFEST, members_of

import wayout
from wayout.formats.saved import index
from wayout.graph import access as graph_access
from wayout.grid import access

FOLDER = Path(__file__).parent / "saved"


@pytest.fixture(params=["this release", "a release with another index"])
def open_prepared(request, monkeypatch):
    """Load a file, and check that its index is either used or left out with a warning."""
    if request.param != "this release":
        monkeypatch.setattr(index, "INDEX_VERSION", index.INDEX_VERSION + 1)

    def run(load, name, algorithm, *ends):
        path = FOLDER / f"{name}.wayout"
        is_current = members_of(path)[INDEX_MANIFEST]["version"] == index.INDEX_VERSION
        warning = pytest.warns(UserWarning, match="its index is from another release")
        with contextlib.nullcontext() if is_current else warning:
            space = load(path)
        result = wayout.solve(space, *ends)
        assert (result.algorithm == algorithm) == is_current
        return space, result

    return run


def test_thin_walls_and_a_link(open_prepared):
    grid, result = open_prepared(wayout.load, "thin_walls", "landmarks")
    assert (sketch(grid), grid.moves) == ("S.E/3..", 4)
    assert list(grid.links) == [((1, 0), (0, 2), 7)]
    assert result.path == [(0, 0), (0, 1), (1, 1), (1, 2), (0, 2)]
    assert dict(grid.successors((1, 0))) == {(1, 1): 1, (0, 2): 7}


def test_float_costs_with_ends_and_a_place(open_prepared):
    grid, result = open_prepared(wayout.load, "raster", "landmarks")
    assert grid.costs.tolist() == [[1.5, math.inf, 2], [0, 0.1, 5]]
    assert (grid.start, grid.goals) == ((0, 0), ((0, 2), (1, 2)))
    assert (grid.moves, grid.corners, grid.edge_cost, grid.zero) == (8, "cut", "mean", "free")
    assert grid.cell_size == (10, 10) and grid.to_world((1, 2)).tolist() == [125, 205]
    assert access.info_of(grid).frame.crs == "EPSG:32633"
    assert result.cost == pytest.approx(7.5 + 0.5 + 10.5 * math.sqrt(2))


def test_a_grid_with_a_hierarchy(open_prepared):
    grid, result = open_prepared(wayout.load, "subgoals", "hierarchy")
    assert sketch(grid) == "S..#..../.#.#.##./.#...#../.###.#.#/.....#.E"
    assert (grid.moves, result.cost) == (8, 17)
    cells = np.argwhere(np.isfinite(grid.costs))
    for start in cells:
        found = wayout.solve_many(grid, [(start, goal) for goal in cells]).costs
        assert np.allclose(found, np.asarray(wayout.distances(grid, start))[tuple(cells.T)])


def test_a_picture_and_its_clearance():
    grid = wayout.load(FOLDER / "inflated.wayout")
    info = access.info_of(grid)
    assert sketch(grid) == "##.../#..../...../...../....." and "1" in info.clearance
    assert np.argwhere(info.picture[..., 0] == 0).tolist() == [[0, 0]]
    assert np.unpackbits(info.real_walls).sum() == 7 * 7 - 5 * 5 + 1


def test_a_tile_map():
    grid = wayout.load(FOLDER / "tiles.wayout")
    assert (sketch(grid), grid.to_world((1, 2)).tolist()) == (".#./S#.", [20, 12])


def test_roads_with_names_positions_and_bends(open_prepared):
    graph, result = open_prepared(wayout.load_graph, "roads", "hierarchy", "Ayr", "Bùth")
    assert {node: dict(graph.successors(node)) for node in graph.nodes} == {
        "Ayr": {"Troon": 13.5, "Irvine": 30},
        "Troon": {"Irvine": 11},
        "Irvine": {"Ayr": 0, "Bùth": 2},
        "Bùth": {},
    }
    assert (result.path, result.cost) == (["Ayr", "Troon", "Irvine", "Bùth"], 26.5)
    info = graph_access.info_of(graph)
    assert (info.crs, info.is_in_degrees) == ("EPSG:4326", True)
    assert graph.to_world("Troon").tolist() == [-4.66, 55.54]
    assert info.shapes.bends(0, 1, directed=True).tolist() == [[-4.6, 55.5]]


def test_nodes_of_every_type(open_prepared):
    nodes = ["a", 2**70, 1.5, math.inf, True, b"\0", ("x", (None,)), frozenset({3}), "\udc80"]
    graph, result = open_prepared(wayout.load_graph, "names", "landmarks", nodes[-1], "a")
    assert repr(list(graph.nodes)) == repr(nodes) and result.path == nodes[::-1]


def test_numbered_nodes(open_prepared):
    graph, result = open_prepared(wayout.load_graph, "ring", "hierarchy", 20, 280)
    assert (graph.nodes, graph.directed) == (list(range(0, 300, 10)), False)
    assert (result.path, result.cost) == ([20, 10, 0, 290, 280], 58)


def test_a_volume():
    grid = wayout.load(FOLDER / "volume.wayout")
    assert (grid.shape, grid.moves, grid.cell_size) == ((2, 2, 2), 26, (2, 1, 1))
    assert wayout.solve(grid).path == [(0, 0, 0), (1, 1, 1), (0, 1, 1)]


def test_hexagons_with_a_turn_cost():
    grid = wayout.load(FOLDER / "hexagons.wayout")
    assert (grid.hex, grid.turn_cost, wayout.solve(grid).cost) == ("odd-r", 3, pytest.approx(5))


def test_a_table_of_slopes_on_a_map_in_degrees():
    grid = wayout.load(FOLDER / "slopes.wayout")
    assert (grid.moves, grid.slope_cost, grid.elevation[1, 1]) == (16, "table", 300)
    assert wayout.solve(grid).cost == pytest.approx(2 * math.hypot(1105.74, 2226.39), rel=1e-5)
    assert (1, 1) not in dict(grid.successors((1, 0)))


def test_a_fade():
    grid = wayout.load(FOLDER / "faded.wayout")
    grid.add_obstacles([(0, 5)])
    assert grid.costs.tolist() == [[math.inf, math.inf, 3.25, 3.25, math.inf, math.inf]]
