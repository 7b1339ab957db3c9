"""`cost_matrix` on every kind of space, and `solve_many` on pairs that share an end."""

import itertools
import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse import csgraph
from support import Oracle, check, maze, oracles, seconds_to_interrupt

import wayout
from wayout.graph.hierarchy import HierarchySearch
from wayout.grid.search import flood_tree
from wayout.search.batch.groups import Trees
from wayout.search.engine import engine_of


def break_even_at(count):
    """Make groups of this many queries share a tree, whatever that costs."""
    return patch.object(Trees, "break_even", lambda self, *args, **options: count)


def spy_on(owner, name):
    return patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def streets(side, rng, costs):
    """A lattice with some arcs missing, as a SciPy matrix."""
    numbers = np.arange(side * side).reshape(side, side)
    one = np.r_[numbers[:, :-1].ravel(), numbers[:-1].ravel()]
    other = np.r_[numbers[:, 1:].ravel(), numbers[1:].ravel()]
    ends = np.array([np.r_[one, other], np.r_[other, one]], np.int32)
    ends = ends[:, rng.random(ends.shape[1]) < 0.7]
    return sparse.csr_array((rng.choice(costs, ends.shape[1]), tuple(ends)), (side * side,) * 2)


def with_links(oracle, rng):
    links = [(tuple(rng.choices(oracle.cells, k=2)), rng.choice([0, 2.5])) for _ in range(2)]
    return Oracle(oracle.costs, **oracle.options, links=[(e, c) for e, c in links if e[0] != e[1]])


@given(oracles(), st.randoms(use_true_random=True), st.sampled_from([1, math.inf]), st.booleans())
def test_a_grid(oracle, rng, break_even, has_links):
    oracle = with_links(oracle, rng) if has_links else oracle
    sources, targets = (rng.choices(oracle.cells, k=rng.randint(1, 7)) for _ in range(2))
    with break_even_at(break_even):
        matrix = wayout.cost_matrix(oracle.grid(), sources, np.array(targets))
    expected = [[oracle.costs_from(source)[target] for target in targets] for source in sources]
    assert matrix == pytest.approx(np.array(expected), rel=1e-9)


@given(oracles(), st.randoms(use_true_random=True), st.sampled_from([1, 3]), st.booleans())
def test_pairs_that_share_ends_keep_their_order(oracle, rng, workers, has_links):
    oracle = with_links(oracle, rng) if has_links else oracle
    hubs = rng.choices(oracle.cells, k=2)
    pairs = [(hubs[0], rng.choice(oracle.cells)) for _ in range(9)]
    pairs += [(rng.choice(oracle.cells), hubs[1]) for _ in range(9)]
    pairs += [tuple(rng.choices(oracle.cells, k=2)) for _ in range(4)]
    rng.shuffle(pairs)
    with break_even_at(4):
        batch = wayout.solve_many(oracle.grid(), pairs, workers=workers)
        bare = wayout.solve_many(oracle.grid(), pairs, paths=False)
    for result, (start, goal) in zip(batch, pairs, strict=True):
        if result:
            check(oracle, result, start, [goal], "auto")
        else:
            assert oracle.costs_from(start)[goal] == math.inf and not len(result.path)
    assert bare.costs == pytest.approx(batch.costs) and not any(len(r.path) for r in bare)
    if len({goal for start, goal in pairs if start == hubs[0]}) > 6:
        assert "dijkstra" in {result.algorithm for result in batch}


@pytest.mark.slow
@pytest.mark.parametrize("costs", [[1, 2, 30], [0, 0.1, 0.7, 5.3], [1e-6, 1, 1e9]])
@pytest.mark.parametrize("shape", [(40, 30), (30, 40), (1, 300), (300, 1), (2, 2)])
@pytest.mark.parametrize("is_prepared", [False, True])
def test_a_graph(costs, shape, is_prepared):
    rng = np.random.default_rng(0)
    arcs = streets(60, rng, costs)
    graph, (sources, targets) = wayout.Graph(arcs), (rng.integers(3600, size=n) for n in shape)
    if is_prepared:
        graph.prepare()
    with spy_on(HierarchySearch, "rows_of") as from_buckets:
        matrix = wayout.cost_matrix(graph, sources, targets)
    assert matrix == pytest.approx(csgraph.dijkstra(arcs, indices=sources)[:, targets], rel=1e-9)
    assert from_buckets.called == (is_prepared and min(shape) > 2)


def test_all_pairs_need_more_stamps_and_buckets_than_there_are_at_first():
    arcs = streets(45, np.random.default_rng(1), [0, 1, 2, 9])
    graph, expected = wayout.Graph(arcs), csgraph.dijkstra(arcs)
    assert np.array_equal(wayout.cost_matrix(graph, graph.nodes, workers=1), expected)
    graph.prepare()
    with patch("wayout.graph.ch.many_to_many.FIRST_ROOM", 1):
        assert np.array_equal(wayout.cost_matrix(graph, graph.nodes), expected)


def test_a_small_graph_both_ways(both_ways):
    graph = wayout.Graph([("a", "b", 1), ("b", "c", 2.5), ("c", "a", 0), ("d", "a", 4)])
    expected = [[0, 1, 3.5, math.inf], [2.5, 0, 2.5, math.inf], [0, 1, 0, math.inf], [4, 5, 7.5, 0]]
    with break_even_at(1):
        assert wayout.cost_matrix(graph, list("abcd")).tolist() == expected
    graph.prepare()
    with patch("wayout.graph.engine.WORK_PER_UPWARD_SEARCH", 0):
        assert wayout.cost_matrix(graph, list("abcd")).tolist() == expected


@pytest.fixture(scope="module")
def raster():
    return wayout.Grid(np.random.default_rng(0).uniform(1, 9, (300, 300)), moves=8)


def test_trees_are_used_only_where_they_pay(raster):
    rng = np.random.default_rng(0)
    places = rng.integers(300, size=(30, 2))
    crossed = list(itertools.product(places[:3], places))
    for pairs in (crossed, [pair[::-1] for pair in crossed]):
        batch = wayout.solve_many(raster, pairs)
        assert {result.algorithm for result in batch} == {"dijkstra"}
        assert sum(result.expanded for result in batch) <= 3 * 300 * 300

    near = wayout.solve_many(raster, [((9, 9), goal) for goal in rng.integers(20, size=(99, 2))])
    assert near[0].algorithm == "dijkstra" and sum(result.expanded for result in near) < 2000

    open_map = wayout.Grid(np.ones((300, 300)))  # A* goes straight to each goal.
    assert "dijkstra" not in {result.algorithm for result in wayout.solve_many(open_map, crossed)}
    repeated = wayout.solve_many(raster, [crossed[1]] * 9)
    assert "dijkstra" not in {result.algorithm for result in repeated}


@pytest.mark.parametrize("reach", [8, 61])
def test_a_maze_is_flooded_only_for_far_places(reach):
    grid, rng = wayout.generate("prim", 61, seed=1, loops=0.2), np.random.default_rng(0)
    cells = rng.choice(np.argwhere(np.isfinite(grid.costs[:reach, :reach])), 12)
    pairs = [(start, goal) for start in cells for goal in cells[:6]]
    with spy_on(flood_tree, "flood_fill") as flood, break_even_at(4):
        matrix, batch = wayout.cost_matrix(grid, cells, cells[:6]), wayout.solve_many(grid, pairs)
    expected = [wayout.solve(grid, *pair).cost for pair in pairs]
    assert matrix.ravel().tolist() == [result.steps for result in batch] == expected
    assert flood.called == (reach == 61)


def test_more_pairs_than_a_window(raster):
    places = np.random.default_rng(0).integers(40, size=(12, 2))
    pairs = [(start, goal) for goal in places for start in places[:5]]
    with patch("wayout.search.batch.solve_many.WINDOW_WITH_PATHS", 25), break_even_at(4):
        costs = wayout.solve_many(raster, pairs).costs
    assert costs == pytest.approx([wayout.solve(raster, *pair).cost for pair in pairs])


def doubling(number):
    yield number + 1, 1
    yield 2 * number, 2


@pytest.mark.parametrize("space", [doubling, wayout.compiled(doubling)])
def test_a_space_with_no_end_stops_at_the_last_target(space):
    sources, targets = [1, 3, 1], [40, 3, 7, 40]
    expected = [[wayout.solve(doubling, a, b).cost for b in targets] for a in sources]
    assert wayout.cost_matrix(space, sources, targets).tolist() == expected
    assert wayout.cost_matrix(space, [1], [40], workers=2).tolist() == [[expected[0][0]]]


@pytest.mark.parametrize("wrap", [lambda function: function, wayout.compiled])
def test_a_state_out_of_reach(wrap):
    def down(cell):
        if cell[0] > 0:
            yield (cell[0] - 1, cell[1]), 0.5

    matrix = wayout.cost_matrix(wrap(down), np.array([[2, 0], [0, 0], [2, 1]]))
    assert matrix.tolist() == [[0, 1, math.inf], [math.inf, 0, math.inf], [math.inf, math.inf, 0]]


@pytest.mark.parametrize("count", [3, 30])
def test_a_lock(count):
    lock, codes = wayout.Lock(2, deadends=["01", "10"]), [f"{n:02}" for n in range(count)]
    expected = [[wayout.solve(lock, a, b).cost for b in codes] for a in codes]
    found = wayout.cost_matrix(lock, codes)
    assert np.where(np.isinf(found), None, found).tolist() == expected


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_executors(kind, raster):
    rng, spawning = np.random.default_rng(0), multiprocessing.get_context("spawn")
    graph, nodes = wayout.Graph(streets(40, rng, [1, 2, 3])), rng.integers(1600, size=150)
    graph.prepare()
    cells = rng.integers(60, size=(20, 2))
    with ThreadPoolExecutor(2) if kind == "threads" else ProcessPoolExecutor(2, spawning) as pool:
        for space, *ends in [(graph, nodes), (raster, cells), (wayout.Lock(), ["0000", "0419"])]:
            found = wayout.cost_matrix(space, *ends, executor=pool)
            assert np.array_equal(found, wayout.cost_matrix(space, *ends, workers=1))
        batch = wayout.solve_many(raster, list(itertools.product(cells, cells)), executor=pool)
        assert batch.costs == pytest.approx(wayout.cost_matrix(raster, cells).ravel())
        if kind == "processes":
            with pytest.raises(wayout.InputError, match="cannot be sent"):
                wayout.cost_matrix(lambda state: [], [1], executor=pool)


def test_empty_lists():
    assert wayout.cost_matrix(maze("SE"), []).shape == (0, 0)
    assert wayout.cost_matrix(maze("SE"), [(0, 0)], []).shape == (1, 0)


@pytest.mark.parametrize(
    ("space", "ends", "message"),
    [
        (maze("S#E"), ([(0, 0), (0, 1)],), r"item 1 of sources: .*\(0, 1\) is in a wall"),
        (maze("S#E"), ([(0, 0)], [(5, 5)]), "item 0 of targets: .*outside"),
        (maze("S#E"), ((0, 0),), "item 0 of sources"),
        (maze("S#E"), ({(0, 0)},), "no order"),
        (wayout.Graph([("a", "b")]), (["a"], ["z"]), "'z' is not a node"),
        (wayout.Graph([("a", "b")]), ("a",), "must be a list"),
        (doubling, ([[1]],), "not hashable"),
        ({"a": {"b": 1}}, (["a"],), r"wayout\.Graph"),
    ],
)
def test_bad_input(space, ends, message):
    with pytest.raises(wayout.InputError, match=message):
        wayout.cost_matrix(space, *ends)


def test_limits():
    with pytest.raises(wayout.LimitError, match="1,000,000 by 1,000,000"):
        wayout.cost_matrix(doubling, range(1_000_000))
    huge = wayout.Grid(np.full((3, 3), 1e308))
    assert not engine_of(huge).suits_trees(False)
    with pytest.raises(wayout.LimitError, match="too large"):
        wayout.cost_matrix(huge, list(np.ndindex(3, 3)))


@pytest.mark.slow
def test_ctrl_c():
    setup = (
        "rng = np.random.default_rng(0); grid = wayout.Grid(rng.uniform(1, 9, (1500, 1500)))\n"
        "cells = rng.integers(1500, size=(999, 2)); wayout.cost_matrix(grid, cells[:1], cells)"
    )
    assert seconds_to_interrupt(setup, "wayout.cost_matrix(grid, cells)") < 2
