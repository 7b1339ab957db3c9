"""Inflation, lines over varied costs, `avoid`, `within` and free cells."""

import itertools
import math
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from shapes import shapes

import wayout
from wayout._jit import interpreted
from wayout.grid import access

seeds = st.integers(0, 2**32).map(np.random.default_rng)


@settings(max_examples=40)
@given(shapes(turns=[False]), st.sampled_from([0, 1, 1.5, 2.3]), st.sampled_from([None, 0.5, 3]))
def test_inflation_and_new_obstacles(tmp_path, shape, radius, fade):
    fade_to, costs = fade and radius + fade, shape.costs
    with interpreted():
        safe = shape.grid.inflate(radius, fade_to=fade_to)
    walls = [shape.centre(cell) / shape.sides for cell in np.argwhere(np.isinf(costs)).tolist()]
    for cell in np.ndindex(costs.shape):
        gap = min((math.dist(shape.centre(cell) / shape.sides, w) for w in walls), default=math.inf)
        factor = 1 + 9 * max((fade_to - gap) / fade, 0) ** 2 if fade else 1
        expected = math.inf if gap <= radius + 1e-9 else costs[cell] * factor
        assert safe[cell] == pytest.approx(expected, rel=1 / 250)

    wayout.save(safe, tmp_path / "x.wayout")
    safe, obstacles = wayout.load(tmp_path / "x.wayout"), shape.open_cells(2)
    for cell in obstacles:
        shape.grid[cell] = math.inf
    with interpreted():
        safe.add_obstacles(obstacles)
        assert safe.costs == pytest.approx(shape.grid.inflate(radius, fade_to=fade_to).costs)


def test_obstacles_far_apart_keep_the_landmarks():
    rng = np.random.default_rng(0)
    grid = wayout.Grid(rng.random((300, 280)) > 0.001, moves=8, cell_size=0.05)
    safe, scan = grid.inflate(0.1, units="map", fade_to=0.4), rng.random(grid.shape) < 0.001
    safe.prepare()
    safe.add_obstacles(scan)
    grid[scan] = 0
    assert np.array_equal(safe.costs, grid.inflate(0.1, units="map", fade_to=0.4).costs)
    gaps = ndimage.distance_transform_edt(np.isfinite(grid.costs))
    assert np.array_equal(safe.costs == 1, gaps >= 8)
    assert (
        wayout.solve(safe, *map(safe.nearest_open, [(0, 0), (299, 279)])).algorithm == "landmarks"
    )


def test_a_radius_that_does_nothing_is_reported():
    room = wayout.Grid([[0, 1, 1]], cell_size=0.05)
    with pytest.warns(UserWarning, match='units="map"'):
        room.inflate(0.35)
    with pytest.raises(wayout.InputError, match="has units"):
        wayout.Grid([[1]]).inflate(0.35, units="map")
    with pytest.raises(wayout.InputError, match="more than 2"):
        room.inflate(2, fade_to=1)
    with pytest.raises(wayout.InputError, match="single inflate"):
        room.inflate(1).inflate(1).add_obstacles([(0, 2)])


def integral(grid, a, b):
    """Cut the line at every edge of a cell, and look at the middle of each piece."""
    a, gap = np.add(a, 0.5), np.subtract(b, a)
    cuts = [(np.arange(99) - a[axis]) / gap[axis] for axis in (0, 1) if gap[axis]]
    cuts = np.unique(np.concatenate([[0, 1], *cuts]).clip(0, 1).round(12))
    cells = (a + gap * (cuts[1:] + cuts[:-1])[:, None] / 2).astype(int)
    return np.diff(cuts) @ grid.costs[tuple(cells.T)] * math.hypot(*gap * grid.cell_size)


@given(seeds, st.sampled_from([4, 8, 16]), st.sampled_from(["enter", "mean"]), st.booleans())
def test_lines_over_varied_costs(both_ways, rng, moves, edge_cost, is_oblong):
    costs = np.kron(rng.choice([1, 1, 1.5, 6], (4, 5)), np.ones((3, 3))) * (
        rng.random((12, 15)) > 0.1
    )
    grid = wayout.Grid(costs, moves=moves, edge_cost=edge_cost, cell_size=(1, 1 + is_oblong))
    ends = rng.choice(np.argwhere(costs), 2)
    steps = wayout.solve(grid, *ends)
    for lines in (grid.smooth(steps), wayout.solve(grid, *ends, algorithm="theta")):
        assert lines.status == steps.status
        if steps:
            assert lines.cost <= steps.cost * (1 + 1e-12)
            assert (lines.path[0], lines.path[-1]) == (steps.path[0], steps.path[-1])
            total = sum(integral(grid, *line) for line in itertools.pairwise(lines.path))
            kept_steps = edge_cost == "enter" and lines.cost == pytest.approx(steps.cost)
            assert kept_steps or lines.cost == pytest.approx(total, rel=1e-9)


def test_a_line_goes_round_dear_ground():
    costs = np.ones((21, 21))
    costs[5:16, 8:13] = 50
    grid = wayout.Grid(costs, moves=8)
    steps = wayout.solve(grid, (10, 0), (10, 20))
    for lines in (grid.smooth(steps), wayout.solve(grid, (10, 0), (10, 20), algorithm="theta")):
        assert len(lines.path) < 7 and 23 < lines.cost < steps.cost


def test_free_cells_are_crossed_in_the_fewest_steps():
    costs = np.zeros((12, 12))
    costs[5, 2:9], costs[3:8, 9] = 100, math.inf
    grid = wayout.Grid(costs, moves=8, zero="free")
    for options in ({}, {"partial": True}, {"max_expanded": 999}, {"heuristic": lambda cell: 0}):
        assert wayout.solve(grid, (1, 1), (1, 10), **options).steps == 9


@pytest.mark.parametrize(("costs", "method"), [([1], "hierarchy"), ([1, 2, 3], "landmarks")])
def test_avoiding_keeps_the_index(costs, method):
    rng = np.random.default_rng(0)
    grid = wayout.Grid(rng.choice(costs, (40, 40)) * (rng.random((40, 40)) > 0.15), moves=8)
    grid.prepare()
    methods, pairs = set(), rng.choice(np.argwhere(np.isfinite(grid.costs)), (40, 2))

    def search(pairs):
        for (start, goal), units in zip(pairs, rng.integers(40, size=(40, 30, 2)), strict=False):
            units = units[(units != start).any(axis=1) & (units != goal).any(axis=1)]
            walled = grid.with_costs(grid.costs)
            walled[tuple(units.T)] = 0
            result = wayout.solve(grid, start, goal, avoid=units)
            if result.cost != pytest.approx(wayout.solve(walled, start, goal).cost):
                methods.add("wrong")
            methods.add(result.algorithm)

    threads = [threading.Thread(target=search, args=[part]) for part in np.split(pairs, 2)]
    for action in ("start", "join"):
        for thread in threads:
            getattr(thread, action)()
    assert method in methods and "wrong" not in methods and access.index_of(grid).is_up_to_date
    assert method == "hierarchy" or "astar" not in methods


@given(seeds, st.sampled_from(["never", "cut", "squeeze"]))
def test_avoiding_among_thin_walls(rng, corners):
    below, right = rng.random((2, 5, 5)) < 0.2
    sides = np.roll(below, 1, 0), below, np.roll(right, 1, 1), right
    walls = sum(side << direction for direction, side in enumerate(sides)).astype(np.uint8)
    grid, units = wayout.Grid(np.ones((5, 5)), moves=8, corners=corners), rng.random((5, 5)) < 0.2
    access.add_thin_walls(grid, walls)
    units[0, 0] = units[4, 4] = False
    with interpreted():
        found = wayout.solve(grid, (0, 0), (4, 4), avoid=units).cost
        assert found == pytest.approx(wayout.solve(grid.with_costs(~units), (0, 0), (4, 4)).cost)


def test_lines_avoid_too():
    grid, units = wayout.Grid(np.ones((5, 9)), moves=8), [(2, 4)]
    steps = wayout.solve(grid, (2, 0), (2, 8), avoid=units)
    assert grid.smooth(steps, avoid=units).cost > grid.smooth(steps).cost == 8
    assert wayout.solve(grid, (2, 0), (2, 8), avoid=units, algorithm="theta").cost > 8


def test_within_searches_only_as_far_as_it_must():
    costs = np.ones((200, 200))
    costs[100:, 110:] = 0
    grid = wayout.Grid(costs)
    result = wayout.solve(grid, (120, 100), (120, 111), within=2)
    assert result.path[-1] == grid.nearest_open((120, 111)) == (120, 109) and result.expanded < 15
    assert wayout.solve(grid, (0, 0), (150, 150), within=5).expanded == 0
    assert wayout.solve(grid, (0, 0), (90, 0), within=60).steps == 30
    assert wayout.solve(grid, (80, 0), (90, 0), within=60).steps == 0


@given(shapes())
def test_the_nearest_open_cell(shape):
    cell = tuple(shape.rng.integers(shape.costs.shape).tolist())
    gaps = {other: math.dist(shape.centre(other), shape.centre(cell)) for other in shape.steps}
    assert gaps[shape.grid.nearest_open(cell)] == pytest.approx(min(gaps.values()))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"avoid": [(0, 5)]}, "outside the 2x3 grid"),
        ({"avoid": np.ones((2, 3))}, r"astype\(bool\)"),
        ({"avoid": "0,1"}, "list of cells"),
        ({"avoid": [], "algorithm": "jps"}, "cells to avoid"),
        ({"within": -1}, "within must be"),
        ({"within": 1, "goal": bool}, "goal cells"),
    ],
)
def test_bad_restrictions(options, words):
    with pytest.raises(wayout.InputError, match=words):
        wayout.solve(wayout.Grid(np.ones((2, 3)), moves=8), (0, 0), **{"goal": (1, 2)} | options)
    with pytest.raises(wayout.InputError, match="is for grids"):
        wayout.solve(wayout.Graph([(1, 2)]), 1, 2, avoid=options.get("avoid"), within=1)


def test_what_a_turn_cost_rules_out():
    grid = wayout.Grid(np.ones((3, 3)), turn_cost=1, start=(0, 0), goals=[(2, 2)])
    for job in (
        lambda: wayout.solve(grid, goal=(2, 2).__eq__),
        lambda: wayout.solve(grid, algorithm="idastar"),
        lambda: wayout.shortest_paths(grid),
        lambda: wayout.distances(grid).fleeing(),
        lambda: grid.link((0, 0), (2, 2)),
    ):
        with pytest.raises(wayout.InputError, match="turn cost"):
            job()


def line(n):
    if n < 6:
        yield n + 1, 1


@pytest.mark.parametrize(
    "space", [line, wayout.compiled(line), wayout.Graph([(n, n + 1) for n in range(6)])]
)
def test_initial_costs_in_any_space(space):
    field = wayout.distances(space, starts={0: 0, 1: 7, 4: 0.5, 6: math.inf}, max_cost=2.5)
    assert dict(field) == {0: 0, 1: 1, 2: 2, 4: 0.5, 5: 1.5, 6: 2.5}
    assert list(field.path(5)) == [4, 5] and list(field.path(1)) == [0, 1]
    assert dict(wayout.distances(space, starts={5: "a name"})) == {5: 0, 6: 1}
    assert not wayout.distances(space, starts={0: 9}, max_cost=1)
    with pytest.raises(wayout.InputError, match="initial cost -1"):
        wayout.distances(space, starts={0: -1})


def test_a_mask_of_starts():
    grid, mask = wayout.Grid([[1, 1, 1, 1, 0]]), np.array([[True, False, False, True, False]])
    assert wayout.distances(grid, starts=mask).nearest().tolist() == [[0, 0, 1, 1, -1]]
    repeated = wayout.distances(grid, starts=[(0, 3), (0, 3), (0, 0)])
    assert repeated.nearest().tolist() == [[2, 2, 0, 0, -1]]
    with pytest.raises(wayout.InputError, match=r"\(0, 4\) is in a wall"):
        wayout.distances(grid, starts=~mask)


@settings(max_examples=40)
@given(shapes(), st.randoms(use_true_random=False), st.booleans())
def test_a_field_avoids_cells_as_if_they_were_walls(shape, rng, reverse):
    grid = shape.grid
    cells = list(map(tuple, np.argwhere(np.isfinite(grid.costs)).tolist()))
    if not cells:
        return
    start, *avoided = rng.sample(cells, min(len(cells), 4))
    edited = grid.copy()
    for cell in avoided:
        edited[cell] = math.inf
    with interpreted():
        field = wayout.distances(grid, start, reverse=reverse, avoid=[start, *avoided])
        wayout.distances(grid, start, avoid=cells)  # It uses the same overlay.
        expected = wayout.distances(edited, start, reverse=reverse)
        assert np.allclose(field, expected)
        assert all(field.path(cell) == expected.path(cell) for cell in cells)
        if not grid.turn_cost:
            assert np.allclose(field.fleeing(), expected.fleeing())


def test_only_a_grids_field_avoids():
    with pytest.raises(wayout.InputError, match="avoid is for grids"):
        wayout.distances(lambda n: [], 0, avoid=[1])


@pytest.mark.parametrize("fade_to", [None, 4])
def test_other_costs_keep_the_clearance(fade_to):
    room = wayout.Grid(np.ones((12, 12)))
    room[0, 0] = 0
    safe = room.inflate(2, fade_to=fade_to)
    doubled, opened = safe.with_costs(2 * safe.costs), safe.with_costs(room.costs)
    for grid in (safe, doubled, opened):
        grid.add_obstacles([(5, 3)])
    assert np.array_equal(doubled.costs, 2 * safe.costs)
    assert np.isinf(opened.costs).sum() == 2


def test_slopes_are_measured_in_the_transforms_units(tmp_path):
    place = {"transform": (10, 0, 0, 0, -10, 0)}
    wayout.save(wayout.Grid([[1, 1]], **place), tmp_path / "level.wayout")
    for grid in (
        wayout.Grid([[1, 1]], elevation=[[0, 1]], **place),
        wayout.load(tmp_path / "level.wayout", elevation=[[0, 1]]),
    ):
        assert wayout.solve(grid, (0, 0), (0, 1)).cost == pytest.approx(10 * math.exp(0.35))


@pytest.mark.parametrize("hex", [None, "odd-r"])
def test_a_scan_with_points_off_the_map(hex):
    grid = wayout.Grid(np.ones((2, 2)), transform=(1, 0, 0, 0, 1, 0), hex=hex)
    scan = [(math.inf, 0), (1.5, 0.5), (0, math.nan), (9, 9)]
    assert grid.to_cell(scan, drop_outside=True).tolist() == [[0, 1]]
    assert grid.to_cell([]).shape == (0, 2)
    with pytest.raises(wayout.InputError, match=r"\(inf, 0.0\) \(item 0\).*drop_outside"):
        grid.to_cell(scan)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"start": np.eye(3) > 0}, "as starts="), ({"starts": np.eye(3, dtype="u1")}, "astype")],
)
def test_a_mask_given_wrongly(options, words):
    with pytest.raises(wayout.InputError, match=words):
        wayout.distances(wayout.Grid(np.ones((3, 3))), **options)
