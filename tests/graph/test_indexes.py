"""The graph's expander, hierarchy and landmarks answer as SciPy does, on directed graphs."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csgraph

from wayout.graph.adjacency import Adjacency
from wayout.graph.ch.contraction import contract
from wayout.graph.ch.dynamic_graph import DynamicGraph
from wayout.graph.ch.hierarchy import fill_core_table, pack_hierarchy
from wayout.graph.expander import graph_search
from wayout.graph.hierarchy import HierarchyMethod, RankedHierarchy
from wayout.graph.landmarks import ALTHeuristic, landmarks_of
from wayout.graph.path import NO_NODES
from wayout.search.budget import Budget
from wayout.search.kernels.goals import Goals
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.paths import run_search
from wayout.search.kernels.progress import NOT_STARTED

COSTS = {
    "float": lambda rng, count: rng.uniform(0.01, 100, count),
    "with zeros": lambda rng, count: rng.choice([0, 0, 0.1, 0.7], count),
    "whole": lambda rng, count: rng.integers(1, 5, count),
}


class Example:
    """A random graph, with loops and parallel arcs, and its costs by SciPy."""

    def __init__(self, rng, nodes, degree, costs, is_symmetric=False):
        tails, heads = rng.integers(nodes, size=(2, int(degree * nodes)))
        costs = COSTS[costs](rng, len(tails))
        if is_symmetric:
            tails, heads, costs = np.r_[tails, heads], np.r_[heads, tails], np.r_[costs, costs]
        self.graph = Adjacency.from_arcs(nodes, tails, heads, costs)
        self.is_symmetric = is_symmetric
        self.arcs = np.full((nodes, nodes), math.inf)
        np.minimum.at(self.arcs, (tails, heads), costs)
        self.cheapest = csgraph.dijkstra(csgraph.csgraph_from_dense(self.arcs, null_value=math.inf))
        self.pairs = rng.integers(nodes, size=(30, 2)).tolist()

    def check(self, start, goal, path, cost):
        if self.cheapest[start, goal] == math.inf:
            assert len(path) == 0
            return
        assert (path[0], path[-1]) == (start, goal)
        assert len(set(path)) == len(path)
        along = sum(self.arcs[arc] for arc in itertools.pairwise(path))
        assert [along, cost] == pytest.approx([self.cheapest[start, goal]] * 2, rel=1e-9)

    def check_hierarchy(self, core_size, heuristic=None):
        """Returns how many access nodes the queries pruned."""
        graph = DynamicGraph.of(self.graph, self.is_symmetric)
        order = contract(graph, heuristic, core_size, math.inf, math.inf)
        hierarchy = pack_hierarchy(graph, order, core_size)
        fill_core_table(hierarchy)
        search = HierarchyMethod(RankedHierarchy(hierarchy, order.astype(np.int32))).new_search(
            None
        )
        query, pruned = search.query, 0
        for start, goal in self.pairs:
            search.progress.outcome = NOT_STARTED
            _, path, cost = run_search(search, start, goal, NO_NODES, Budget(), 1)
            self.check(start, goal, [] if path is None else path, cost)
            for side in (query.forward, query.backward):
                in_core = side.reached[: side.reached_count] >= hierarchy.first_core
                pruned += in_core.sum() - side.access_count
        return pruned

    def check_search(self, heuristic_for):
        """Returns how many nodes were expanded in all."""
        expanded = 0
        for start, goal in self.pairs:
            search = graph_search(self.graph, heuristic_for(goal), Goals.of([goal]))
            search.start_from_all(np.array([start]))
            path = search.nodes.path_to(goal) if search.run(Budget()) == "found" else []
            self.check(start, goal, path, search.nodes.costs[goal])
            expanded += search.progress.expanded
        return expanded

    def check_landmarks(self):
        landmarks = landmarks_of(self.graph)
        return self.check_search(
            lambda goal: ALTHeuristic.towards([goal], landmarks, ZeroHeuristic())
        )


@st.composite
def examples(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    costs, is_symmetric = draw(st.sampled_from(list(COSTS))), draw(st.booleans())
    return Example(rng, int(rng.integers(1, 40)), rng.uniform(0, 3), costs, is_symmetric)


@given(examples(), st.sampled_from([0, 0.1, 0.5, 1]), st.sampled_from([None, ZeroHeuristic()]))
def test_the_hierarchy(both_ways, example, share_in_core, heuristic):
    example.check_hierarchy(int(share_in_core * example.graph.node_count), heuristic)


@settings(max_examples=20)
@given(examples())
def test_landmarks(both_ways, example):
    example.check_landmarks()


@pytest.mark.slow
@pytest.mark.parametrize("costs", COSTS)
def test_access_nodes_are_pruned_in_the_right_direction(costs):
    example = Example(np.random.default_rng(0), 400, 4, costs)
    assert example.check_hierarchy(core_size=100) > 0


def test_a_symmetric_graph_keeps_one_set_of_arcs():
    graph = Example(np.random.default_rng(1), 50, 2, "float", is_symmetric=True).graph
    assert 2 * DynamicGraph.of(graph, is_symmetric=True).used == DynamicGraph.of(graph).used


def test_landmarks_save_expansions():
    example = Example(np.random.default_rng(2), 500, 4, "float")
    assert example.check_landmarks() < example.check_search(lambda goal: ZeroHeuristic()) / 3
