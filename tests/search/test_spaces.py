"""Any space, on the plain engine and the compiled one."""

import json
import math
from functools import partial

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csgraph
from support import Recorder

import wayout

ALGORITHMS = ["auto", "bfs", "dfs", "dijkstra", "astar", "idastar"]
SIZE = 12

# These are too large to be compiled in, so the machine code reads them live and is compiled once.
WEIGHTS = np.zeros((400, 400))
ESTIMATES = np.zeros(200_000)


def real_moves(node):
    for to in range(SIZE):
        yield to, WEIGHTS[node, to]


def whole_moves(node):
    for to in range(SIZE):
        if WEIGHTS[node, to] < math.inf:
            yield to, int(WEIGHTS[node, to])


def estimate(node):
    return ESTIMATES[node]


COMPILED = {moves: wayout.compiled(moves) for moves in (real_moves, whole_moves)}
PALETTES = [
    (whole_moves, [1]),
    (whole_moves, [0, 1, 2]),
    (whole_moves, [1, 5, 300]),
    (real_moves, [0.1, 0.2, 0.3, 2.5]),
]


@pytest.fixture(params=["plain", "compiled"])
def engine(request):
    return wayout.compiled if request.param == "compiled" else lambda function: function


@st.composite
def graphs(draw):
    """Fill `WEIGHTS` at random, and give the function, all pairs' costs and a generator."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    moves, palette = draw(st.sampled_from(PALETTES))
    weights = np.where(
        rng.random((SIZE, SIZE)) < rng.choice([0.1, 0.2, 0.35]),
        rng.choice(palette, (SIZE, SIZE)),
        np.inf,
    )
    WEIGHTS[:SIZE, :SIZE] = weights
    return moves, csgraph.dijkstra(csgraph.csgraph_from_dense(weights, null_value=np.inf)), rng


def cost_of(path):
    return WEIGHTS[list(path[:-1]), list(path[1:])].sum()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(graph=graphs())
def test_both_engines_agree_with_the_oracle(algorithm, graph):
    moves, costs, rng = graph
    goals = rng.integers(SIZE, size=rng.integers(1, 3)).tolist()
    left = costs[:, goals].min(axis=1)
    ESTIMATES[:SIZE] = np.floor(np.minimum(left, 1e3) * rng.random(SIZE) * 4) / 4  # Not consistent.
    for heuristic in (None, estimate):
        plain, machine = (
            wayout.solve(space, 0, goals=goals, algorithm=algorithm, heuristic=heuristic)
            for space in (moves, COMPILED[moves])
        )
        for result in (plain, machine):
            assert result.status == ("found" if left[0] < math.inf else "no_path")
            if result:
                assert result.path[0] == 0 and result.path[-1] in goals
                assert result.cost == pytest.approx(cost_of(result.path))
                assert algorithm in ("bfs", "dfs") or result.cost == pytest.approx(left[0])
        if algorithm in ("bfs", "dfs", "idastar"):
            assert plain == machine


@given(graphs(), st.sampled_from([None, 0, 2.05]))
def test_distances_and_levels(graph, max_cost):
    moves, costs, _ = graph
    expected = costs[[0, 5]].min(axis=0)
    expected[expected > (math.inf if max_cost is None else max_cost)] = math.inf
    hops = csgraph.dijkstra(WEIGHTS[:SIZE, :SIZE] < math.inf, unweighted=True, indices=0)
    for space in (moves, COMPILED[moves]):
        field = wayout.distances(space, starts=[0, 5, 0], max_cost=max_cost)
        assert [field[node] for node in range(SIZE)] == pytest.approx(expected.tolist())
        assert sorted(field) == np.flatnonzero(expected < math.inf).tolist() and 99 not in field
        assert dict(zip(*(array.tolist() for array in field.arrays()), strict=True)) == dict(field)
        for node, cost in field.items():
            assert field.path(node)[0] in (0, 5) and cost_of(field.path(node)) == pytest.approx(
                cost
            )
        assert field.path(99) == () and field.get(99) is None
        assert (
            wayout.level_sizes(space, 0) == np.bincount(hops[hops < math.inf].astype(int)).tolist()
        )


@given(graphs())
def test_shortest_paths_against_brute_force(graph):
    moves, costs, _ = graph
    best, weights = costs[0, [3, 4]].min(), WEIGHTS[:SIZE, :SIZE]
    on_a_path = {
        n
        for n in range(SIZE)
        if best < math.inf and math.isclose(costs[0, n] + costs[n, [3, 4]].min(), best)
    }
    has_free_cycle = any((weights[n] + costs[:, n] == 0).any() for n in on_a_path)

    def walks(path):
        if path[-1] in (3, 4) and math.isclose(cost_of(path), best):
            yield path
        for to in on_a_path - set(path):
            if cost_of((*path, to)) <= best + 1e-9:
                yield from walks((*path, to))

    for space in (moves, COMPILED[moves]):
        paths = wayout.shortest_paths(space, 0, goals=[3, 4])
        assert paths.states == on_a_path and bool(paths) == (best < math.inf)
        assert paths.cost == (pytest.approx(best) if paths else None)
        if has_free_cycle:
            for use in (lambda paths: paths.count, iter):
                with pytest.raises(wayout.InputError, match="cycle of zero cost"):
                    use(paths)
        else:
            assert sorted(paths) == sorted(walks((0,))) and paths.count == len(list(paths))


@given(graphs(), st.sampled_from(ALGORITHMS), st.integers(0, 6))
def test_budgets_observers_and_partial(graph, algorithm, limit):
    moves, _, rng = graph
    ESTIMATES[:SIZE] = rng.integers(3, size=SIZE)
    for space in (moves, COMPILED[moves]):
        query = {"algorithm": algorithm, "heuristic": estimate}
        whole, seen = Recorder(), Recorder()
        full = wayout.solve(space, 0, 99, observers=[whole], **query)
        cut = wayout.solve(
            space, 0, 99, observers=[seen], max_expanded=limit, partial=True, **query
        )
        assert seen.expanded == whole.expanded[:limit] and cut.expanded == len(seen.expanded)
        assert cut.status == ("gave_up" if limit < full.expanded else "no_path")
        assert wayout.solve(space, 0, 99, max_expanded=limit, **query).status == cut.status
        ranks = [(ESTIMATES[e.state], e.cost) for e in seen.events if e.kind == "expanded"]
        assert (ESTIMATES[cut.path[-1]], cut.cost) == min(ranks, default=(ESTIMATES[0], 0))


@pytest.mark.parametrize("algorithm", ["auto", "astar", "idastar"])
def test_an_inconsistent_heuristic(algorithm):
    graph = {"S": {"A": 1, "B": 3}, "A": {"B": 1}, "B": {"G": 3}, "G": {}}
    result = wayout.solve(
        lambda s: graph[s].items(),
        "S",
        "G",
        algorithm=algorithm,
        heuristic=lambda s: 4 * (s == "A"),
    )
    assert (result.cost, result.path) == (5, tuple("SABG"))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_unorderable_states_with_tied_costs_and_free_cycles(algorithm):
    start, a, b, goal = (object() for _ in range(4))
    graph = {start: [(a, 1), (b, 1)], a: [(b, 0), (a, 0), (goal, 1)], b: [(a, 0), (goal, 1)]}
    assert wayout.solve(graph.get, start, goal, algorithm=algorithm).cost == 2


def sliding(rows, cols):
    def slides(board):
        blank = 0
        while (board >> 4 * blank) & 15:
            blank += 1
        for to in (blank - cols, blank + cols, blank - 1, blank + 1):
            if 0 <= to < rows * cols and (to // cols == blank // cols or to % cols == blank % cols):
                tile = (board >> 4 * to) & 15
                yield board + (tile << 4 * blank) - (tile << 4 * to), 1

    return slides, sum(tile << 4 * tile for tile in range(rows * cols))


def test_idastar_ends_where_there_is_no_solution(engine):
    slides, solved = sliding(2, 3)
    assert wayout.solve(engine(slides), 0x453210, solved, algorithm="idastar").status == "no_path"


@pytest.mark.parametrize(
    ("rows", "cols", "is_compiled"), [(2, 3, False), (3, 3, False), (3, 3, True), (2, 5, True)]
)
def test_published_level_sizes(data, rows, cols, is_compiled):
    slides, solved = sliding(rows, cols)
    expected = json.loads((data / "puzzles/levels.json").read_text())[f"sliding_{rows}x{cols}"]
    assert (
        wayout.level_sizes(wayout.compiled(slides) if is_compiled else slides, solved) == expected
    )


def endless(n):
    yield 2 * n, 1
    yield 2 * n + 1, 1


def test_infinite_spaces(engine):
    space = engine(endless)
    assert wayout.solve(space, 1, lambda n: n > 1000).steps == 9
    assert wayout.shortest_paths(space, 1, lambda n: n > 1000).count == 23
    assert len(wayout.distances(space, 1, max_cost=5)) == 63
    for budget in ({"max_expanded": 5000}, {"timeout": 0.05}, {"max_memory": 3_000_000}):
        assert wayout.solve(space, 1, 0, **budget).status == "gave_up"
        for survey in (
            wayout.distances,
            wayout.level_sizes,
            partial(wayout.shortest_paths, goal=0),
        ):
            with pytest.raises(wayout.LimitError, match=next(iter(budget))):
                survey(space, 1, **budget)
    assert wayout.solve(space, 1, 0, algorithm="idastar", timeout=0.05).status == "gave_up"
    free_line = engine(lambda n: [(n + 1, 0)])
    assert (
        wayout.solve(free_line, 0, -1, algorithm="idastar", max_memory=3_000_000).status
        == "gave_up"
    )


@pytest.mark.parametrize("cost", [-1.0, math.nan])
def test_a_bad_cost_names_the_move(engine, cost):
    space = engine(lambda n: [(n + 1, cost if n == 3 else 1.0)])
    for job in (
        partial(wayout.solve, goal=9),
        partial(wayout.solve, goal=9, algorithm="idastar"),
        wayout.level_sizes,
    ):
        with pytest.raises(wayout.InputError, match=f"move from 3 to 4 costs {cost}"):
            job(space, 0)


def test_a_forgotten_cost(engine):
    with pytest.raises(wayout.InputError, match=r"lacks? a cost"):
        wayout.solve(engine(lambda cell: [(cell[0] + 1, cell[1])]), (0, 0), (5, 0))
    with pytest.raises(wayout.InputError, match=r"lacks? a cost"):
        wayout.solve(engine(lambda n: [n + 1]), 0, 5)


def test_a_nan_estimate_and_partial_without_one(engine):
    for algorithm in ("astar", "idastar"):
        with pytest.raises(wayout.InputError, match="heuristic gave nan for 3"):
            wayout.solve(
                engine(endless),
                1,
                9,
                algorithm=algorithm,
                heuristic=lambda n: math.nan if n == 3 else 0.0,
            )
    with pytest.raises(wayout.InputError, match="pass a heuristic"):
        wayout.solve(engine(endless), 1, 9, partial=True)


def test_numpy_costs_do_not_overflow(engine):
    assert wayout.solve(engine(lambda n: [(n + 1, np.uint8(200))]), 0, 5).cost == 1000


def test_large_whole_costs_tie_only_when_equal(engine):
    space = engine(lambda n: [(n + 1, 10**12), (n + 2, 2 * 10**12 + 1)])
    assert wayout.shortest_paths(space, 0, 4).count == 1


@pytest.mark.parametrize(
    ("space", "start", "words"),
    [
        (lambda n: None, 0, "returned None"),
        (lambda n: [([n], 1)], 0, "not hashable"),
        (endless, [1], "not hashable"),
    ],
)
def test_other_slips(space, start, words):
    with pytest.raises(wayout.InputError, match=words):
        wayout.solve(space, start, 5)


def test_an_object_with_successors_and_a_networkx_graph():
    class Line:
        def successors(self, n):
            yield n + 1, 2

    assert wayout.solve(Line(), 0, 4).cost == 8
    graph = nx.grid_2d_graph(4, 4)
    assert wayout.shortest_paths(wayout.Graph(graph), (0, 0), (3, 3)).count == 20
    for bare in (graph, graph.to_directed()):
        with pytest.raises(wayout.InputError, match=r"wayout\.Graph"):
            wayout.solve(bare, (0, 0), (3, 3))
