"""Every job on a `Graph` answers as networkx does."""

import copy
import itertools
import json
import math
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayout
from wayout.graph.access import arcs_of
from wayout.graph.edges import read_edges
from wayout.graph.hierarchy import build_hierarchy
from wayout.graph.network import Network
from wayout.graph.small_world import is_small_world
from wayout.search.preparation import reporting_progress

COSTS = {
    "float": lambda rng, length: rng.uniform(0.01, 100),
    "with zeros": lambda rng, length: float(rng.choice([0, 0, 0.25, 0.75])),
    "whole": lambda rng, length: int(rng.integers(1, 4)),
    "by length": lambda rng, length: length * rng.uniform(1, 1.5),
    "far below length": lambda rng, length: length * rng.uniform(1e-3, 2e-3),
}
NAMES = [int, lambda n: 7 * n - 20, str, lambda n: (n, "x"), lambda n: [n, str(n)][n % 2]]


class Example:
    """A multigraph with loops and isolated nodes."""

    def __init__(self, rng, count, degree, costs, name=int, is_directed=True, has_positions=True):
        self.oracle = oracle = nx.MultiDiGraph() if is_directed else nx.MultiGraph()
        self.nodes, points = list(map(name, range(count))), rng.random((count, 2))
        oracle.add_nodes_from(self.nodes)
        for tail, head in rng.integers(count, size=(int(degree * count), 2)).tolist():
            cost = COSTS[costs](rng, math.dist(points[tail], points[head]))
            oracle.add_edge(self.nodes[tail], self.nodes[head], weight=cost)
        positions = dict(zip(self.nodes, points, strict=True)) if has_positions else None
        self.graph, self.costs = wayout.Graph(oracle, positions=positions), costs
        self.cheapest = dict(nx.all_pairs_dijkstra_path_length(oracle))
        self.pairs = [(self.nodes[a], self.nodes[b]) for a, b in rng.integers(count, size=(8, 2))]

    def cost(self, start, goal):
        return self.cheapest[start].get(goal, math.inf)

    def cost_along(self, path):
        assert len(set(path)) == len(path)
        steps = (self.oracle[tail][head].values() for tail, head in itertools.pairwise(path))
        return sum(min(edge["weight"] for edge in edges) for edges in steps)

    def check(self, result, start, goals, is_cheapest=True):
        least = min(self.cost(start, goal) for goal in goals)
        if least == math.inf:
            assert (result.status, result.cost, list(result.path)) == ("no_path", None, [])
            return
        assert result.path[0] == start and result.path[-1] in goals
        assert result.cost == pytest.approx(self.cost_along(result.path), rel=1e-9)
        assert not is_cheapest or result.cost == pytest.approx(least, rel=1e-9)
        assert self.costs != "whole" or type(result.cost) is int


@st.composite
def examples(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    kinds = st.sampled_from(list(COSTS)), st.sampled_from(NAMES), st.booleans(), st.booleans()
    return Example(rng, int(rng.integers(1, 30)), rng.uniform(0, 3), *map(draw, kinds))


class Listener:
    def __init__(self):
        self.expanded = []

    def notify(self, event):
        if event.kind == "expanded":
            self.expanded.append((event.state, event.cost))


@settings(max_examples=40)
@given(examples())
def test_each_algorithm(both_ways, example):
    for (start, goal), (other_goal, _) in itertools.pairwise(example.pairs):
        result = wayout.solve(example.graph, start, goal)
        assert result.algorithm == "bidirectional"
        example.check(result, start, [goal])
        for algorithm, goals in itertools.product(
            ["auto", "dijkstra", "astar", "bfs", "dfs"], [[goal], [goal, other_goal]]
        ):
            result = wayout.solve(example.graph, start, goals=goals, algorithm=algorithm)
            example.check(result, start, goals, is_cheapest=algorithm not in ("bfs", "dfs"))
            if result and algorithm == "bfs" and len(goals) == 1:
                assert result.steps == nx.shortest_path_length(example.oracle, start, goal)


@settings(max_examples=40)
@given(examples())
def test_batches_before_and_after_prepare(both_ways, example):
    for name in ("bidirectional", "hierarchy"):
        batch = wayout.solve_many(example.graph, example.pairs, workers=1)
        for result, (start, goal) in zip(batch, example.pairs, strict=True):
            assert result.algorithm == name
            example.check(result, start, [goal])
            goals = [goal, example.nodes[0]]
            example.check(wayout.solve(example.graph, start, goals=goals), start, goals)
        example.graph.prepare()


@settings(max_examples=30)
@given(examples(), st.booleans())
def test_fields(both_ways, example, reverse):
    starts = list(dict.fromkeys(example.pairs[0]))
    field = wayout.distances(example.graph, starts=starts, reverse=reverse)
    ends = (lambda start, node: (node, start)) if reverse else (lambda start, node: (start, node))
    expected = [min(example.cost(*ends(start, n)) for start in starts) for n in example.graph.nodes]
    assert np.asarray(field).tolist() == pytest.approx(expected, rel=1e-9)
    assert len(field) == len(field.arrays()[1]) == np.isfinite(expected).sum()
    for node, cost in field.items():
        path = field.path(node)
        assert path[0 if reverse else -1] == node and path[-1 if reverse else 0] in starts
        assert example.cost_along(path) == pytest.approx(cost, rel=1e-9)
        assert not reverse or field.next_step(node) == (path[1] if len(path) > 1 else None)
    near = wayout.distances(example.graph, starts=starts, reverse=reverse, max_cost=2)
    assert set(near) == {node for node in field if field[node] <= 2}
    levels = [len(level) for level in nx.bfs_layers(example.oracle, [starts[0]])]
    assert wayout.level_sizes(example.graph, starts[0]) == levels


@pytest.mark.parametrize("seed", range(5))
def test_all_cheapest_paths(seed):
    example = Example(np.random.default_rng(seed), 30, 4, "whole", str)
    for start, goal in example.pairs:
        paths = wayout.shortest_paths(example.graph, start, goal)
        expected = nx.all_shortest_paths(example.oracle, start, goal, "weight") if paths else []
        assert bool(paths) == (example.cost(start, goal) < math.inf)
        assert sorted(map(list, paths)) == sorted(expected)


def test_observers_budgets_and_functions():
    line = wayout.Graph([(n, n + 1, 2) for n in range(9)], positions={n: (n, 0) for n in range(12)})
    result = wayout.solve(line, 0, 3, observers=[listener := Listener()])
    assert (result.algorithm, listener.expanded) == ("astar", [(0, 0), (1, 2), (2, 4), (3, 6)])
    assert wayout.solve(line, 0, 9, max_expanded=3).status == "gave_up"
    assert wayout.solve(line, 0, 9, timeout=0).status == "gave_up"
    assert wayout.solve(line, 0, 9, max_expanded=3, partial=True).path == [0, 1, 2]
    assert wayout.solve(line, 7, 11, partial=True).path == (7, 8, 9)
    assert wayout.solve(line, 0, lambda node: node > 4).cost == 10
    assert wayout.solve(line, 0, 4, heuristic=lambda node: 0, algorithm="idastar").cost == 8
    with pytest.raises(wayout.LimitError, match="max_expanded"):
        wayout.distances(line, 0, max_expanded=2)
    with pytest.raises(wayout.InputError, match="needs a grid"):
        wayout.solve(line, 0, 1, algorithm="jps")
    with pytest.raises(wayout.InputError, match="pass a heuristic"):
        wayout.solve(wayout.Graph([(0, 1)]), 1, 0, partial=True)


def lattice(side, **options):
    points = np.indices((side, side)).reshape(2, -1).T
    edges = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side)).edges
    rng = np.random.default_rng(0)
    edges = [(*edge, rng.uniform(1, 1.2)) for edge in edges]
    return wayout.Graph(edges, directed=False, **options), points


def test_positions_save_expansions():
    plain, points = lattice(60)
    guided, _ = lattice(60, positions=points * 1000)
    for algorithm in ("auto", "astar"):
        slow, quick = (wayout.solve(g, 1800, 1859, algorithm=algorithm) for g in (plain, guided))
        assert quick.cost == pytest.approx(slow.cost) and quick.expanded < slow.expanded / 2


def test_frontiers_grow_and_stamps_are_renewed():
    star = wayout.Graph([(0, n, n) for n in range(1, 5000)], directed=False)
    pairs = [(n, n + 1) for n in range(1, 1500)]
    assert wayout.solve_many(star, pairs, workers=1).costs.tolist() == [a + b for a, b in pairs]
    long = wayout.Graph(np.c_[0:40_000, 1:40_001])
    for _ in ("unprepared", "prepared"):
        assert wayout.solve(long, 0, 40_000).path == list(range(40_001))
        assert wayout.solve_many(long, [(0, 40_000), (1, 39_999)])[1].steps == 39_998
        long.prepare()


@pytest.mark.slow
@pytest.mark.parametrize(("count", "degree"), [(20_000, 4), (600, 150)])
def test_a_graph_with_no_hierarchy_gets_landmarks(count, degree):
    rng = np.random.default_rng(0)
    edges = np.c_[rng.integers(count, size=(degree * count, 2)), rng.uniform(1, 2, degree * count)]
    graph, pairs = wayout.Graph(edges), edges[:200, :2].astype(int)[:, ::-1]
    before = wayout.solve_many(graph, pairs)
    graph.prepare()
    after = wayout.solve_many(graph, pairs)
    assert {result.algorithm for result in after} == {"landmarks"}
    assert after.costs == pytest.approx(before.costs, rel=1e-9)
    assert sum(result.expanded for result in after) <= sum(result.expanded for result in before)


def test_a_random_graph_is_given_up_early_and_a_tree_is_not():
    rng, count, fractions = np.random.default_rng(1), 30_000, []
    edges = rng.integers(count, size=(5 * count, 2))
    tree = wayout.Graph(np.c_[1:count, rng.integers(np.arange(1, count))], directed=False)
    assert is_small_world(arcs_of(wayout.Graph(edges))) and not is_small_world(
        arcs_of(lattice(100)[0])
    )
    with reporting_progress(fractions.append):
        assert build_hierarchy(Network.of(read_edges(edges, None, ()), True, None)) is None
    assert max(fractions, default=0) < 0.5
    tree.prepare()
    assert wayout.solve(tree, 5, count - 1).algorithm == "hierarchy"


@pytest.mark.slow
@pytest.mark.parametrize("costs", [(1e-6, 1, 1e9), (1, 2**24 + 1), (0.1, 0.3), (0, 2**40)])
def test_costs_that_fit_neither_buckets_nor_32_bits(costs):
    rng = np.random.default_rng(0)
    oracle = nx.grid_2d_graph(25, 25).to_directed()
    nx.set_edge_attributes(oracle, {edge: rng.choice(costs) for edge in oracle.edges}, "weight")
    graph, places = wayout.Graph(oracle), list(oracle)[::41]
    fields = [nx.single_source_dijkstra_path_length(oracle, start) for start in places]
    expected = np.array([[field[goal] for goal in places] for field in fields])
    for algorithm in ("bidirectional", "hierarchy"):
        results = [wayout.solve(graph, *pair) for pair in itertools.product(places, places)]
        assert results[1].algorithm == algorithm
        assert [result.cost for result in results] == pytest.approx(expected.ravel(), rel=1e-12)
        assert wayout.cost_matrix(graph, places) == pytest.approx(expected, rel=1e-12)
        graph.prepare()


@pytest.mark.slow
def test_prepare_reports_progress_and_can_be_interrupted():
    graph, _ = lattice(150)
    expected, fractions = wayout.solve(graph, 0, 22_499).cost, []

    def interrupt(fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), reporting_progress(interrupt):
        graph.prepare()
    assert wayout.solve(graph, 0, 22_499).algorithm == "bidirectional"
    with reporting_progress(fractions.append):
        graph.prepare()
    assert fractions == sorted(fractions) and fractions[0] < fractions[-1] == 1
    result = wayout.solve(graph, 0, 22_499)
    assert (result.algorithm, result.cost) == ("hierarchy", pytest.approx(expected))


def test_copies_pickles_and_processes():
    example = Example(np.random.default_rng(0), 60, 3, "float", str)
    example.graph.prepare()
    for graph in (copy.deepcopy(example.graph), pickle.loads(pickle.dumps(example.graph))):
        result = wayout.solve(graph, *example.pairs[0])
        assert result.algorithm == "hierarchy" and pickle.loads(pickle.dumps(result)) == result
        example.check(result, example.pairs[0][0], [example.pairs[0][1]])

    unpicklable = [lambda: 0, lambda: 1]
    graph = wayout.Graph([(*unpicklable, 2)])
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert wayout.solve_many(graph, [unpicklable], executor=pool)[0].path == unpicklable
        batch = wayout.solve_many(example.graph, example.pairs, executor=pool)
    for result, (start, goal) in zip(pickle.loads(pickle.dumps(batch)), example.pairs, strict=True):
        example.check(result, start, [goal])


@pytest.mark.parametrize("name", ["bremen_time.gr", "graph_ballard.gr"])
def test_real_road_networks(data, name):
    arcs = np.loadtxt(data / "graphs" / name, int, comments=["c", "p", "d"], usecols=(1, 2, 3))
    answers = json.loads((data / "graphs/answers.json").read_text())[name]
    graph, expected = wayout.Graph(arcs), [math.inf if c is None else c for *_, c in answers]
    for algorithm in ("bidirectional", "hierarchy"):
        batch = wayout.solve_many(graph, [answer[:2] for answer in answers])
        assert (batch.costs.tolist(), batch[0].algorithm) == (expected, algorithm)
        graph.prepare()
