"""An index is used after an edit exactly when it is still right."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PALETTES, Oracle, check, oracles

import wayout
from wayout import _jit as jit
from wayout.grid.access import index_of

INDEXES = {"hierarchy", "landmarks"}


class Model:
    """A grid, with what it is now and what it was when prepared, kept apart from the library."""

    def __init__(self, oracle):
        self.grid, self.options = oracle.grid(), oracle.options
        self.costs, self.links = oracle.costs.copy(), {}
        self.prepare()

    def prepare(self):
        self.grid.prepare()
        self.old_costs, self.old_links = self.costs.copy(), dict(self.links)
        self.index = index_of(self.grid).prepared.name
        assert self.index in INDEXES

    def oracle(self):
        return Oracle(self.costs, links=list(self.links.items()), **self.options)

    def expected_index(self):
        ways = list(self.links | self.old_links)
        now, then = (
            np.append(costs, [links.get(way, math.inf) for way in ways])
            for costs, links in ((self.costs, self.links), (self.old_costs, self.old_links))
        )
        if self.index == "hierarchy":
            return "hierarchy" if (now == then).all() else None
        return "landmarks" if (now >= then).all() else None

    def edit(self, rng):
        rows, cols = self.costs.shape
        row, col = rng.randrange(rows), rng.randrange(cols)
        mask = np.random.default_rng(row).random((rows, cols)) < 0.3
        twice = [([row, 0, row], [col, 0, col]), np.s_[[row, row], col:]]
        key = rng.choice([(row, col), (row, col), np.s_[row:, col], mask, *twice])
        costs, kind = self.costs.copy(), rng.randrange(8)
        if kind < 4:
            costs[key] += rng.choice([math.inf, math.inf, 1, 0.1, 300, 1e9])
        elif kind == 4:  # This leaves one cost, so the grid's searches count in another unit.
            key = np.isfinite(costs)
            costs[key] = costs[key].max()
        elif kind == 5:
            costs[key] = rng.choice([0, 0.5, 1, 2])
        else:
            key = rng.choice([key, ...])
            costs[key] = self.old_costs[key]
        if np.isfinite(costs).any():
            self.grid[key], self.costs = costs[key], costs

    def edit_links(self, rng):
        a, b = rng.choices(self.oracle().cells, k=2)
        if self.links and rng.random() < 0.7:
            a, b = rng.choice(list(self.links))
        if (a, b) in self.links and rng.random() < 0.6:
            self.grid.unlink(a, b, both_ways=False)
            del self.links[a, b]
        elif a != b and max(self.costs[a], self.costs[b]) < math.inf:
            self.links[a, b] = rng.choice([0, 1, 2.5, 40])
            self.grid.link(a, b, self.links[a, b], both_ways=False)

    def ask(self, rng):
        """Check some answers, and give the names of the methods that searched."""
        oracle, names = self.oracle(), set()
        pairs = [rng.choices(oracle.cells, k=2) for _ in range(3)]
        asked = list(zip(pairs, wayout.solve_many(self.grid, pairs), strict=True))
        for count in (2, 2, 4):
            start, *goals = cells = rng.choices(oracle.cells, k=count)
            asked.append((cells, wayout.solve(self.grid, start, goals=goals)))
        for (start, *goals), result in asked:
            check(oracle, result, start, goals, "auto")
            names.add(result.algorithm)
        return names - {"components", "bfs"}  # BFS answers if every cell is free.


@pytest.mark.slow
@pytest.mark.parametrize("palette", PALETTES)
@pytest.mark.parametrize("rebuilds", [False, True])
@settings(max_examples=15)
@given(draws=st.data(), rng=st.randoms(use_true_random=True))
def test_any_sequence_of_edits(monkeypatch, palette, rebuilds, draws, rng):
    monkeypatch.setattr("wayout.grid.index.index.LEAST_THRESHOLD", 1)
    monkeypatch.setattr("wayout.grid.index.index.LANDMARKS_THRESHOLD", 0 if rebuilds else math.inf)
    monkeypatch.setattr("wayout.grid.index.index.is_ready", lambda *_: True)
    model = Model(draws.draw(oracles(palette)))
    for _ in range(10):
        rng.choice([model.edit, model.edit, model.edit, model.edit_links])(rng)
        if rng.random() < 0.15:
            model.prepare()
        if rng.random() < 0.15:
            model.grid = rng.choice([model.grid.copy(), pickle.loads(pickle.dumps(model.grid))])
        names, expected = model.ask(rng), model.expected_index()
        if np.min(model.old_costs) == 0:  # If every step is free, there is no unit to count in.
            continue
        if expected:
            assert names <= {expected}
        else:
            assert not names & ({"hierarchy"} if rebuilds else INDEXES)


def rough(moves=4):
    return wayout.Grid(np.random.default_rng(0).integers(1, 4, (60, 60)), moves=moves)


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("cost", [math.inf, 7, 7.5, 1e6])
def test_landmarks_still_guide_the_search(moves, cost):
    grid, rng = rough(moves), np.random.default_rng(1)
    pairs = rng.integers(30, size=(40, 2, 2)) * 2
    grid.prepare()
    before = sum(result.expanded for result in wayout.solve_many(grid, pairs))
    grid[tuple(rng.integers(30, size=(2, 20)) * 2 + 1)] = cost
    after = wayout.solve_many(grid, pairs)
    assert {result.algorithm for result in after} == {"landmarks"}
    assert sum(result.expanded for result in after) < 2 * before


def test_an_edit_of_a_copy_leaves_the_original_its_index():
    grid = rough()
    grid.prepare()
    (twin := grid.copy())[5, :] = 0.5
    grid[5, 1:] = 0
    algorithms = [wayout.solve(each, (0, 0), (59, 59)).algorithm for each in (grid, twin)]
    assert algorithms[0] == "landmarks" != algorithms[1]


def two_rooms(moves):
    """The wall between them has a door that is open at row 5, and one that is shut at row 30."""
    grid = wayout.Grid(np.ones((40, 40)), moves=moves, start=(39, 0), goals=[(39, 39)])
    grid[:, 20] = np.isin(np.arange(40), (0, 5))
    grid.prepare()
    return grid


def settled(grid):
    """The method that "auto" has come to after many queries."""
    expected = wayout.solve(grid, algorithm="dijkstra").cost
    results = [wayout.solve(grid) for _ in range(600)]
    assert [result.cost for result in results] == pytest.approx([expected] * 600)
    return results[-1].algorithm


@pytest.mark.parametrize(("moves", "method"), [(4, "landmarks"), (8, "jps")])
def test_doors_on_a_map_of_one_cost(monkeypatch, moves, method):
    monkeypatch.setattr("wayout.grid.index.index.is_ready", lambda *_: True)
    grid = two_rooms(moves)
    grid[5, 20] = 0
    assert (wayout.solve(grid).algorithm, settled(grid)) == ("astar", method)
    grid[5, 20] = 1
    assert wayout.solve(grid).algorithm == "hierarchy"


def test_new_landmarks_allow_for_every_door_that_has_been_open():
    with jit.machine_code_only():
        grid = two_rooms(4)
        grid[5, 20], grid[30, 20] = 0, 1
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("wayout.grid.index.index.is_ready", lambda *_: True)
            assert settled(grid) == "landmarks"
        for doors, cost in (((1, 1), 57), ((0, 0), 117), ((0, 1), 57)):
            grid[[5, 30], 20] = doors
            result = wayout.solve(grid)
            assert (result.algorithm, result.cost) == ("landmarks", cost)


def test_an_interrupted_edit_drops_the_index(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    grid = rough()
    grid.prepare()
    monkeypatch.setattr("wayout.grid.index.index.Index.end_edit", interrupt)
    with pytest.raises(KeyboardInterrupt):
        grid[0, :] = 0.5
    result = wayout.solve(grid, (0, 0), (0, 59))
    assert result.algorithm != "landmarks" and result.cost == 29.5
