"""Bidirectional, greedy, weighted and beam search, and several starts, on each engine.

One corpus of random networks is searched as a plain function, a compiled one and a `Graph`.
"""

import itertools
import math
from contextlib import nullcontext
from unittest import mock

import numpy as np
import pytest
from scipy.sparse import csgraph
from shapes import KINDS, Shape, is_close, steep
from support import Recorder

import wayout
from wayout import AStarStrategy, BeamStrategy, InputError, solve
from wayout.search import plain

PALETTES = [[1], [1, 2, 9], [0, 0, 1, 3], [0.1, 0.7, 2.5], [1, 1000, 2**40]]
SIZE = 24

# A state holds the number of its network, so that one compiled function serves them all.
_rng = np.random.default_rng(7)
COSTS = np.array(
    [
        np.where(_rng.random((SIZE, SIZE)) < density, _rng.choice(costs, (SIZE, SIZE)), math.inf)
        for costs, density in itertools.product(PALETTES, [0.05, 0.1, 0.2] * 2)
    ]
)
CHEAPEST = np.array([csgraph.dijkstra(csgraph.csgraph_from_dense(c, math.inf)) for c in COSTS])
GOALS = [SIZE - 1, SIZE - 2]
# The estimates never overestimate, and are far from consistent.
ESTIMATES = np.nan_to_num(CHEAPEST[..., GOALS].min(axis=2), posinf=9) * _rng.choice(
    [0, 0.5, 1], COSTS.shape[:2]
)


def successors(state):
    network, node = state
    for head in range(SIZE):
        yield (network, head), COSTS[network, node, head]


def predecessors(state):
    network, node = state
    for tail in range(SIZE):
        yield (network, tail), COSTS[network, tail, node]


def estimate(state):
    return ESTIMATES[state[0], state[1]]


compiled_successors = wayout.compiled(successors)


def graph_of(network):
    arcs = np.ndenumerate(COSTS[network])
    edges = [((network, tail), (network, head), cost) for (tail, head), cost in arcs]
    points = np.random.default_rng(network).random((SIZE, 2))
    return wayout.Graph(edges, positions={(network, node): points[node] for node in range(SIZE)})


def on_kernels():
    """In this block, a search that falls back on plain Python fails."""
    return mock.patch.object(plain, "_BudgetedRun", None)


def queries():
    """A network, starts with their initial costs, and goals."""
    rng = np.random.default_rng(1)
    for network, count in itertools.product(range(len(COSTS)), [1, 1, 3, 3]):
        nodes = rng.choice(SIZE, count, replace=False).tolist()
        costs = rng.choice([[0] * 3, [0] * 3, [2, 0, 0.5]]).tolist()
        starts = {(network, node): cost for node, cost in zip(nodes, costs, strict=False)}
        yield network, starts, [(network, goal) for goal in GOALS[: rng.integers(1, 3)]]


def check(result, starts, goals, least, cost_along, factor):
    """`factor` bounds the cost. With None, the search may also give up."""
    if not result:
        assert (result.cost, len(result.path)) == (None, 0)
        if result.status == "gave_up":
            assert factor is None and result.limit == "width"
        else:
            assert least == math.inf and result.limit is None
        return
    assert result.path[-1] in goals and len(result.moves) == result.steps
    if cost_along:
        assert is_close(result.cost, starts[result.path[0]] + cost_along(result.path))
    assert result.cost >= least * (1 - 1e-9)
    if factor is not None and factor < math.inf:
        assert result.cost <= least * factor * (1 + 1e-9) + 1e-12


# Each has the name that its result gives, and the factor that it keeps to.
ALGORITHMS = [
    ("bidirectional", "bidirectional", 1),
    ("greedy", "greedy", math.inf),
    (AStarStrategy(weight=1.5), "weighted-astar", 1.5),
    (AStarStrategy(weight=4), "weighted-astar", 4),
    (BeamStrategy(2), "beam", None),
    (BeamStrategy(1000), "beam", math.inf),
    ("astar", "astar", 1),
    ("dijkstra", "dijkstra", 1),
    ("bfs", "bfs", math.inf),
    ("dfs", "dfs", math.inf),
]
each_algorithm = pytest.mark.parametrize(("algorithm", "name", "factor"), ALGORITHMS, ids=str)


@pytest.mark.parametrize("engine", ["plain", "compiled", "graph"])
@pytest.mark.parametrize(
    ("algorithm", "name", "factor"), [*ALGORITHMS, ("idastar", "idastar", 1)], ids=str
)
def test_networks_against_scipy(engine, algorithm, name, factor):
    statuses = set()
    for network, starts, goals in queries():
        space = {"plain": successors, "compiled": compiled_successors}.get(engine)
        options = {"heuristic": estimate, "predecessors": predecessors} if space else {}
        space = space or graph_of(network)
        if name == "greedy" and not (options or space.heuristic_for(goals, None)):
            continue  # It has a free edge, so its positions say nothing of its costs.
        is_plain = engine == "plain" or (engine, name) == ("graph", "idastar")
        with nullcontext() if is_plain else on_kernels():
            result = solve(space, starts=starts, goals=goals, algorithm=algorithm, **options)
        least = min(
            cost + CHEAPEST[network, start, goal]
            for (_, start), cost in starts.items()
            for _, goal in goals
        )

        def cost_along(path):
            return sum(COSTS[tail[0], tail[1], head[1]] for tail, head in itertools.pairwise(path))

        check(result, starts, goals, least, cost_along, factor)
        assert result.algorithm == name and len(set(result.path)) == len(result.path)
        statuses.add(result.status)
    assert statuses == {"found", "no_path"} | ({"gave_up"} if factor is None else set())


@pytest.mark.parametrize("algorithm", [each[0] for each in ALGORITHMS[:6]], ids=str)
def test_the_kernels_expand_as_the_textbook_does(algorithm):
    for _, starts, goals in queries():
        options = {"starts": starts, "goals": goals, "algorithm": algorithm}
        options |= {"heuristic": estimate, "predecessors": predecessors}
        textbook, kernel = Recorder(), Recorder()
        expected = solve(successors, observers=[textbook], **options)
        with on_kernels():
            result = solve(compiled_successors, observers=[kernel], **options)
            assert solve(compiled_successors, **options) == result
        assert kernel.expanded == textbook.expanded
        assert (result.status, result.expanded) == (expected.status, expected.expanded)
        if result.algorithm != "weighted-astar":
            assert (result.path, result.cost) == (expected.path, expected.cost)


@pytest.mark.parametrize(
    ("kind", "both_ways"),
    # Each number of moves has machine code of its own, which takes seconds to compile.
    [*itertools.product(KINDS, ["interpreted"]), ("square", "compiled"), ("knights", "compiled")],
    indirect=["both_ways"],
)
def test_grids_against_scipy(kind, both_ways):
    for seed in range(24):
        rng = np.random.default_rng(seed)
        slope = [None, "tobler", steep][seed % 3] if kind == "knights" else None
        has_turns, has_links = kind == "square" and seed % 3 == 0, kind == "square" and seed % 2
        shape = Shape(rng, kind, slope, has_turns, has_links, longest=7)
        for (algorithm, name, factor), count in itertools.product(ALGORITHMS, [1, 3]):
            starts = dict(zip(shape.open_cells(count), rng.choice([0, 0, 2.5], 3), strict=False))
            goals = shape.open_cells(rng.choice([1, 3]))
            options = {"starts": starts, "goals": goals, "algorithm": algorithm}
            if has_turns and name in ("bidirectional", "beam"):
                with pytest.raises(InputError, match="no turn cost"):
                    solve(shape.grid, **options)
                continue
            is_all_free = not shape.costs[shape.costs < math.inf].any()
            with nullcontext() if is_all_free else on_kernels():
                result = solve(shape.grid, **options)
            least = min(cost + shape.cheapest(a, b) for a, cost in starts.items() for b in goals)
            is_ambiguous = has_links and name in ("bfs", "dfs")  # A link may lie beside a step.
            check(result, starts, goals, least, None if is_ambiguous else shape.cost_along, factor)
            assert result.algorithm == name
            if factor == 1:
                auto = solve(shape.grid, starts=starts, goals=goals)
                check(auto, starts, goals, least, shape.cost_along, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_grid_knows_its_predecessors(kind):
    for seed in range(6):
        shape = Shape(np.random.default_rng(seed), kind, steep, has_links=True, longest=6)
        for cell in shape.steps:
            expected = {tail: to[cell] for tail, to in shape.steps.items() if cell in to}
            moves = sorted(shape.grid.predecessors(cell), key=lambda move: -move[1])
            assert dict(moves) == pytest.approx(expected)


@each_algorithm
def test_locks_against_scipy(algorithm, name, factor):
    codes = list(map("".join, itertools.product("abcd", repeat=3)))
    notches = np.array([list(map(ord, code)) for code in codes])
    gaps = abs(notches[:, None] - notches)
    is_turn = np.minimum(gaps, 4 - gaps).sum(axis=2) == 1
    for seed in range(30):
        rng = np.random.default_rng(seed)
        is_live = rng.random(len(codes)) < rng.choice([0.35, 0.6, 0.9])
        turns = csgraph.dijkstra(is_turn & is_live & is_live[:, None], unweighted=True)
        turns[~is_live] = math.inf
        lock = wayout.Lock(3, "abcd", list(itertools.compress(codes, ~is_live)))
        firsts, lasts = rng.choice(len(codes), (2, rng.integers(1, 4)))
        starts = {codes[first]: int(rng.choice([0, 0, 0, 0, 2])) for first in firsts}
        goals = [codes[last] for last in lasts]
        least = min(starts[codes[a]] + turns[a, b] for a in firsts for b in lasts)

        def cost_along(path, lock=lock):
            assert lock.deadends.isdisjoint(path)
            numbers = list(map(codes.index, path))
            assert is_turn[numbers[:-1], numbers[1:]].all()
            return len(path) - 1

        result = solve(lock, starts=starts, goals=goals, algorithm=algorithm)
        check(result, starts, goals, least, cost_along, factor)
        assert result.algorithm == name
        check(solve(lock, starts=starts, goals=goals), starts, goals, least, cost_along, 1)


@pytest.mark.slow
@each_algorithm
def test_a_long_search_is_the_same_however_it_is_sliced(algorithm, name, factor):
    """Its frontiers must grow the first time, and a time-out makes the slices short."""
    costs = np.random.default_rng(3).choice([0, 1, 1.5, 2, 9], (40, 40, 40))
    starts, goal = [(0, 0, 0), (1, 9, 1)], (38, 38, 38)
    costs[goal] = costs[starts[0]] = costs[starts[1]] = 1
    grid, watcher = wayout.Grid(costs), Recorder()
    options = {"starts": starts, "goal": goal, "algorithm": algorithm}
    first = solve(grid, **options)
    assert (
        first == solve(grid, timeout=99, **options) == solve(grid, observers=[watcher], **options)
    )
    assert len(watcher.expanded) == first.expanded
    least = wayout.distances(grid, starts=starts)[goal]
    check(first, dict.fromkeys(starts, 0), [goal], least, None, factor)


def swaps(order):
    """Swap two neighbours of ten things, each of which is a hexadecimal digit."""
    for place in range(0, 36, 4):
        change = (order >> place ^ order >> place + 4) & 15
        yield order ^ change * 17 << place, 1


@pytest.mark.parametrize("space", [swaps, wayout.compiled(swaps)], ids=["plain", "compiled"])
def test_auto_searches_from_both_ends_when_it_can(space):
    start, goal = 0x5432106789, 0x0123456789
    result = solve(space, start, goal, predecessors=space)
    assert (result.algorithm, result.cost, type(result.cost)) == ("bidirectional", 15, int)
    assert all(b in dict(swaps(a)) for a, b in itertools.pairwise(result.path))
    one_way = solve(space, start, goal, max_expanded=3 * result.expanded)
    assert (one_way.algorithm, one_way.limit) == ("dijkstra", "max_expanded")
    assert solve(space, 0x10, lambda order: order == 1, predecessors=space).algorithm == "dijkstra"
    for limit, value in {"max_expanded": 99, "max_memory": 10**5, "timeout": 0}.items():
        stopped = solve(space, start, goal, predecessors=space, **{limit: value})
        assert (stopped.status, stopped.limit, stopped.path) == ("gave_up", limit, ())


def climb(n):
    yield n + 1, 1
    yield n + 3, 2


def descend(n):
    yield n - 1, 1
    yield n - 3, 2


def descend_too_cheaply(n):
    yield n - 1, 1
    yield n - 3, 1


def descend_badly(n):
    yield n - 1, 1 if n > 18 else -1


def fan_out(n):
    for step in range(1, 100):
        yield n + step, step * step


def fan_in(n):
    for step in range(1, 100):
        yield n - step, step * step


def dead_end(n):
    for step in range(1, 3):
        if n + step < 9:
            yield n + step, 1


@pytest.mark.parametrize("wrap", [lambda function: function, wayout.compiled])
def test_predecessors_are_checked(wrap):
    space = wrap(climb)
    assert solve(space, 0, 20, predecessors=descend).cost == 14
    assert solve(space, 5, 5, predecessors=descend).path == (5,)
    assert solve(wrap(fan_out), 0, 30, predecessors=fan_in).cost == 30
    assert solve(wrap(dead_end), 0, -5, predecessors=descend).status == "no_path"
    with pytest.raises(InputError, match=r"predecessors\(\d+\) gives .* gives a cost of 2"):
        solve(space, 0, 20, predecessors=descend_too_cheaply)
    with pytest.raises(InputError, match=r"predecessors\(-2\) gives .* has no move to it"):
        solve(space, 0, -2, predecessors=climb)
    with pytest.raises(InputError, match="from 17 to 18 costs -1"):
        solve(space, 0, 20, predecessors=descend_badly)


def test_an_object_may_have_its_own_predecessors():
    class Stairs:
        successors, predecessors = staticmethod(climb), staticmethod(descend)

    assert solve(Stairs(), 0, 20, algorithm="bidirectional").cost == 14
    assert solve(Stairs(), 0, 20).algorithm == "dijkstra"


def test_an_error_in_a_goal_that_a_beam_looks_ahead_to():
    with pytest.raises(ZeroDivisionError):
        solve(wayout.compiled(climb), 0, lambda n: 9 // (n - 3) > 99, algorithm=BeamStrategy(5))


def test_a_beam_never_drops_a_goal():
    assert solve(wayout.Grid([[1, 1, 99]]), (0, 1), (0, 2), algorithm=BeamStrategy(1)).cost == 99


@each_algorithm
def test_avoid_within_and_partial(algorithm, name, factor):
    grid = wayout.Grid(np.ones((9, 9)))
    starts, fence = [(0, 0), (0, 2), (8, 0)], [(row, 4) for row in range(9)]
    options = {"starts": starts, "goal": (0, 8), "algorithm": algorithm}
    result = solve(grid, avoid=[*fence[:-1], (0, 2)], within=1, **options)
    check(result, dict.fromkeys(starts, 0), [(0, 7), (1, 8)], 15, lambda p: len(p) - 1, factor)
    assert not result or fence[-1] in result.path
    assert solve(grid, within=7, **options).cost in (0, 1, 2) or name == "dfs"
    if name != "bidirectional":
        nearest = solve(grid, avoid=fence, partial=True, **options)
        assert not nearest and nearest.path[0] in starts and nearest.path[-1] == (0, 3)


def test_a_mask_of_starts():
    mask = np.array([[True, False, False, True, False, False]])
    result = solve(wayout.Grid([[1] * 6]), starts=mask, goal=(0, 5))
    assert (result.path, result.cost, type(result.cost)) == ([(0, 3), (0, 4), (0, 5)], 2, int)


class FirstStartOnly(wayout.PathFindingStrategy):
    def search(self, query):
        return query.result("stay", "gave_up", [query.start], 0)


GRID = wayout.Grid(np.ones((3, 3)), moves=8, goals=[(2, 2)])
TWO_CELLS = [(0, 0), (0, 1)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve(climb, 0, 9, algorithm="bidirectional"), "needs predecessors="),
        (lambda: solve(climb, 0, bool, algorithm="bidirectional"), "goal states"),
        (lambda: solve(GRID, (0, 0), algorithm="bidirectional", partial=True), "partial"),
        (lambda: solve(climb, 0, 9, predecessors={}), "predecessors must be a function"),
        (lambda: solve(climb, 0, 9, predecessors=lambda n: [n - 1]), "previous_state, cost"),
        (lambda: solve(climb, 0, 9, algorithm="greedy"), "needs a heuristic"),
        (lambda: solve(wayout.compiled(climb), 0, 9, algorithm="greedy"), "needs a heuristic"),
        (lambda: solve(wayout.Graph([(0, 1)]), 0, 1, algorithm="greedy"), "positions"),
        (lambda: solve(climb, 0, 9, algorithm="beam"), "needs a width"),
        (lambda: solve(climb, 0, 9, starts=[1]), "both start and starts"),
        (lambda: solve(climb, goal=9, starts=[]), "starts is empty"),
        (lambda: solve(climb, goal=9, starts=3), "collection of states"),
        (lambda: solve(climb, goal=9, starts={3: math.inf}), "infinite initial cost"),
        (lambda: solve(GRID, starts=TWO_CELLS, algorithm="jps"), "one start"),
        (lambda: solve(GRID, starts=TWO_CELLS, algorithm="theta"), "one start"),
        (lambda: solve(GRID, starts=TWO_CELLS, algorithm=FirstStartOnly()), "query.starts"),
        *[(lambda w=w: AStarStrategy(w), "weight must") for w in (0.5, math.inf, math.nan, "2")],
        *[(lambda w=w: BeamStrategy(w), "width must") for w in (0, 1.5, math.inf, None)],
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
