"""Each way to give a `Graph` its edges and positions, and each way to get that wrong."""

import math
from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wayout
from wayout import Graph

TRIPLES = [(0, 1, 5), (0, 1, 2), (1, 1, 0), (1, 2, 0), (2, 3, 1), (0, 3, 9), (3, 0, math.inf)]
SIMPLE = {0: {1: 2, 3: 9}, 1: {2: 0}, 2: {3: 1}, 3: {}}


def as_dict(graph):
    return {node: dict(graph.successors(node)) for node in graph.nodes}


def networkx(kind, **attributes):
    graph = kind(**attributes)
    graph.add_weighted_edges_from(TRIPLES)
    return graph


def coo():
    tails, heads, costs = zip(*TRIPLES, strict=True)
    return sparse.coo_array((costs, (tails, heads)), shape=(4, 4))


@pytest.mark.parametrize(
    "edges",
    [
        lambda: TRIPLES,
        lambda: iter(TRIPLES),
        lambda: [list(edge) for edge in TRIPLES],
        lambda: np.array(TRIPLES),
        lambda: np.array(TRIPLES, np.float32),
        lambda: np.array(TRIPLES[:-1], np.uint8),
        lambda: np.array(TRIPLES[:-1], np.uint64),
        lambda: np.array(TRIPLES, object),
        lambda: np.array(TRIPLES, "i4,i4,f8"),
        lambda: SIMPLE,
        lambda: nx.to_dict_of_dicts(networkx(nx.DiGraph)),
        lambda: networkx(nx.DiGraph),
        lambda: networkx(nx.MultiDiGraph),
        lambda: networkx(nx.MultiDiGraph).edges(data=True),
        coo,
        lambda: sparse.csr_matrix(([2, 9, 0, 1], ([0, 0, 1, 2], [1, 3, 2, 3])), shape=(4, 4)),
    ],
)
def test_every_form_gives_the_same_graph(edges):
    graph = Graph(edges())
    assert graph.directed and as_dict(graph) == SIMPLE
    result = wayout.solve(graph, 0, 3)
    assert (result.path, result.cost) == ([0, 1, 2, 3], 3)
    assert {type(node) for node in result.path} == {type(result.cost)} == {int}


def test_direction():
    both_ways = {0: {1: 2, 3: 9}, 1: {0: 2, 2: 0}, 2: {1: 0, 3: 1}, 3: {0: 9, 2: 1}}
    for graph in (
        Graph(TRIPLES, directed=False),
        Graph(networkx(nx.MultiGraph)),
        Graph(networkx(nx.MultiGraph), directed=True),
        Graph(networkx(nx.MultiDiGraph), directed=False),
    ):
        assert not graph.directed and as_dict(graph) == both_ways


def test_nodes_are_the_callers_own():
    nodes = ["1", 1, (1,), 2.5, frozenset({1}), 10**30, b"1", object()]
    graph = Graph([(a, b, Fraction(1, 2)) for a, b in pairwise(nodes)])
    path = wayout.solve(graph, nodes[0], nodes[-1]).path
    assert all(mine is theirs for mine, theirs in zip(nodes, path, strict=True))
    assert path[1:3] == [1, (1,)] and graph.nodes.index(2.5) == 3

    sparse_ids = Graph(np.array([[10**15, -4, 1], [-4, 7, 1]]))
    assert wayout.solve(sparse_ids, np.int64(10**15), 7.0).path == (10**15, -4, 7)
    assert wayout.solve_many(sparse_ids, np.array([[-4, 7], [7, -4]])).costs.tolist() == [
        1,
        math.inf,
    ]
    assert not any(
        each in sparse_ids.nodes for each in (0, 8, 7.5, "7", 10**30, None, [7], math.nan)
    )


def test_isolated_nodes_and_empty_graphs():
    lonely = networkx(nx.Graph)
    lonely.add_node(9)
    for graph in (
        Graph(lonely),
        Graph({**SIMPLE, 9: {}}),
        Graph(np.array(TRIPLES), positions={0: (0, 0), 9: (1, 1)}),
        Graph(sparse.csr_array((10, 10))),
    ):
        for _ in ("unprepared", "prepared"):
            assert not wayout.solve(graph, 0, 9) and wayout.solve(graph, 9, 9).path == [9]
            graph.prepare()
    for nothing in ([], {}, np.empty((0, 3)), nx.Graph()):
        graph = Graph(nothing)
        graph.prepare()
        assert len(graph.nodes) == len(wayout.solve_many(graph, [])) == 0


def test_weights():
    streets = nx.MultiDiGraph()
    streets.add_edge("a", "b", length=90.0, travel_time=4, oneway=True)
    streets.add_edge("a", "b", length=50.0, travel_time=7, oneway=True)
    costs = [
        wayout.solve(Graph(streets, weight=w), "a", "b").cost
        for w in ("length", "travel_time", None)
    ]
    assert costs == [50, 4, 1]
    for weight in ("weight", "lenght"):
        with pytest.raises(wayout.InputError, match=r"one of \['length', 'travel_time'\]"):
            Graph(streets, weight=weight)
    streets.add_edge("b", "c", length=1, weight=3)
    assert wayout.solve(Graph(streets), "a", "c").cost == 4
    with pytest.raises(wayout.InputError, match="from 'b' to 'c' has no 'travel_time'"):
        Graph(streets, weight="travel_time")
    assert wayout.solve(Graph(nx.cycle_graph(6)), 0, 4).path == (0, 5, 4)
    assert wayout.solve(Graph([("a", "b"), ("b", "c")]), "a", "c").cost == 2


@pytest.mark.parametrize(
    ("edges", "words"),
    [
        ([("a", "b", 1), ("b", "c", -2)], "from 'b' to 'c' costs -2"),
        (np.array([[4, 8, math.nan]]), "from 4 to 8 costs nan"),
        ({"a": {"a": -math.inf}}, "from 'a' to 'a' costs -inf"),
        (sparse.csr_array([[0, -1], [0, 0]]), "from 0 to 1 costs -1"),
        ([("a", "b", "3")], "costs '3', which is a str"),
        (np.array([("a", "b", 3)]), "costs '3', which is a str"),
        ([("a", "b", None)], "costs None"),
        ([("a", "b", 1j)], "must be a number"),
        ([("a", None, 1)], "None cannot be a node"),
        ([([0, 0], [0, 1], 1)], "must be hashable"),
        ([(1, 2, 3), (1, 2)], r"one is \(1, 2\)"),
        (["abc"], "an edge must be"),
        ({"a": ["b"]}, "must be {tail: {head: cost}}"),
        (np.ones((4, 4)), "adjacency matrix"),
        (np.array([[0.5, 1, 2]]), "whole numbers"),
        (np.array([[2.0**60, 1, 2]]), "holds exactly"),
        (sparse.csr_array((2, 3)), "a row and a column"),
        ("roads.gr", "load_graph"),
        (7, "edges must be"),
    ],
)
def test_bad_edges(edges, words):
    with pytest.raises(wayout.InputError, match=words):
        Graph(edges)


def test_costs_too_large_for_a_float():
    for cost in (1e308, 10**400):
        with pytest.raises(wayout.LimitError, match="scale"):
            Graph([(0, 1, cost), (1, 2, cost)])


def test_unknown_nodes():
    graph = Graph(TRIPLES)
    for job, words in [
        (lambda: wayout.solve(graph, 4, 0), "the start 4 is not a node.*are 0, 1, 2, ..."),
        (lambda: wayout.solve(graph, 0, "3"), "the goal '3' .* it has 3"),
        (lambda: wayout.solve(graph, 0, [2, 3]), "as goals"),
        (lambda: wayout.distances(graph, 0)[-1], "the node -1"),
        (lambda: wayout.solve_many(graph, np.array([[0, 1], [0, -1]])), "row 1 .* goal -1"),
        (lambda: wayout.solve_many(Graph([("a", "b")]), ["ab"]), "pair"),
    ]:
        with pytest.raises(wayout.InputError, match=words):
            job()


def test_a_bare_graph_says_to_wrap_it():
    for bare in (networkx(nx.Graph), networkx(nx.MultiDiGraph), coo(), SIMPLE):
        for job in (lambda g: wayout.solve(g, 0, 3), lambda g: wayout.solve_many(g, [(0, 3)])):
            with pytest.raises(wayout.InputError, match=r"wayout\.Graph"):
                job(bare)


def test_positions():
    points = np.array([(0, 0), (1, 0), (1, 1), (5, 5), (9, 9)])
    for positions in (points, points.tolist(), dict(enumerate(points[:4]))):
        graph = Graph(TRIPLES, positions=positions)
        assert graph.to_world(wayout.solve(graph, 1, 3).path).tolist() == points[1:4].tolist()
        assert (graph.to_world(3).tolist(), graph.nearest_node((8, 8))) == ([5, 5], 3)
    some = Graph(TRIPLES, positions={3: (1, 1)})
    assert (some.nearest_node((0, 0)), wayout.solve(some, 0, 3).cost) == (3, 3)
    for job, words in [
        (lambda: some.to_world([3, 2]), "node 2 has no position"),
        (lambda: some.nearest_node("here"), "a point must be"),
        (lambda: Graph(TRIPLES).nearest_node((0, 0)), "no positions"),
        (lambda: Graph(TRIPLES, positions=points[:3]), "from 0 to 2"),
        (lambda: Graph(TRIPLES, positions={"0": (0, 0)}), "none of the graph's nodes"),
        (lambda: Graph(TRIPLES, positions={0: (0, 0), 1: "here"}), "position of 1"),
    ]:
        with pytest.raises(wayout.InputError, match=words):
            job()


def test_the_nearest_node_in_degrees():
    """At this latitude, a degree east is half as far as a degree north."""
    streets = nx.Graph(crs="epsg:4326")
    streets.add_nodes_from([("east", {"x": 11.5, "y": 60}), ("north", {"x": 10, "y": 61})])
    assert Graph(streets).nearest_node((10, 60)) == "east"
    del streets.graph["crs"]
    assert Graph(streets).nearest_node((10, 60)) == "north"


def test_a_data_frame_is_read_by_its_names_and_keeps_its_types():
    big = 2**53
    table = {"km": [5.5, 7, 1], "target": [2, big, 1], "source": [1, 2, big + 1]}
    graph = wayout.Graph(pd.DataFrame(table))
    assert list(graph.nodes) == [1, 2, big, big + 1] and not wayout.solve(graph, 2, 1)
    assert wayout.solve_many(graph, pd.DataFrame({"goal": [2], "start": [1]})).costs == [5.5]
    assert wayout.solve(wayout.Graph(pd.DataFrame([("a", "b", 2)])), "a", "b").cost == 2
    wide = pd.DataFrame(table | {"minutes": [3, 3, 3]})
    assert wayout.solve(wayout.Graph(wide, weight="minutes"), 1, big).cost == 6
    assert wayout.solve(wayout.Graph(wide, weight=None), 1, big).cost == 2
    for unclear in (wide, pd.DataFrame({"u": [1], "v": [2], "key": [0]})):
        with pytest.raises(wayout.InputError, match="pass weight as one of"):
            wayout.Graph(unclear)


def test_what_would_be_misread_is_refused():
    with pytest.raises(wayout.InputError, match="pass the graph itself"):
        wayout.Graph(nx.path_graph(3).edges)
    with pytest.raises(wayout.InputError, match="no attributes"):
        wayout.Graph([(1, 2, 5)], weight="km")
