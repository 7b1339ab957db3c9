"""Rehearses every job on a graph. All graphs need the same few variants of each kernel."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from wayout.formats.saved.graphs import read_graph
from wayout.graph import access
from wayout.graph.landmarks import landmarks_of
from wayout.graph.model import Graph
from wayout.graph.prepare import LandmarkMethod
from wayout.search.batch.cost_matrix import cost_matrix
from wayout.search.batch.solve_many import solve_many
from wayout.search.solver import solve
from wayout.search.surveys import distances, level_sizes
from wayout.warmup.rehearsal import Rehearsal
from wayout.warmup.saved import prepared_file

SIDE = 24  # With this many nodes, `prepare` runs out of room and a matrix uses the hierarchy.
START, GOAL, OTHER_GOAL = 0, SIDE + 1, 2

# The cost of the dearest street, which decides between a ring of buckets and a heap.
_DEAREST = {"similar costs": 2.0, "a wide range of costs": 1e9}


def graph_rehearsals() -> list[Rehearsal]:
    return [
        Rehearsal(f"a graph of {name}: {job}", partial(_rehearse, _DEAREST[name], JOBS[job]))
        for name, job in product(_DEAREST, JOBS)
    ]


def _rehearse(dearest: float, job: Callable[[Graph], object]) -> None:
    nodes = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
    tails = np.r_[nodes[:, :-1].ravel(), nodes[:-1].ravel()]
    heads = np.r_[nodes[:, 1:].ravel(), nodes[1:].ravel()]
    costs = np.r_[np.full(len(tails) - 1, 1.5), dearest]
    positions = np.c_[np.divmod(nodes.ravel(), SIDE)].astype(np.float64)
    job(access.graph_from_arrays(range(nodes.size), tails, heads, costs, False, positions))


def _auto(graph: Graph) -> None:
    solve(graph, START, GOAL)
    solve(graph, START, goals=[GOAL, OTHER_GOAL])
    solve_many(graph, [(START, GOAL)])


def _named_algorithms(graph: Graph) -> None:
    for algorithm, is_partial in product(("bfs", "dfs", "dijkstra", "astar"), (False, True)):
        solve(graph, START, GOAL, algorithm=algorithm, partial=is_partial)


def _fields(graph: Graph) -> None:
    distances(graph, START).path(GOAL)
    level_sizes(graph, START)


def _shared_ends(graph: Graph) -> None:
    solve_many(graph, [(START, goal) for goal in graph.nodes], workers=1)
    cost_matrix(graph, graph.nodes[:SIDE], workers=1)


def _hierarchy(graph: Graph) -> None:
    graph = read_graph(prepared_file(graph), {})
    _auto(graph)
    _shared_ends(graph)


def _landmarks(graph: Graph) -> None:
    """A graph may use its landmarks in either of two ways."""
    landmarks = landmarks_of(access.arcs_of(graph))
    access.set_index(graph, landmarks)
    read_graph(prepared_file(graph), {})
    for is_bidirectional in (False, True):
        access.set_method(graph, LandmarkMethod(landmarks, is_bidirectional))
        _auto(graph)


JOBS: dict[str, Callable[[Graph], None]] = {
    "auto": _auto,
    "named algorithms": _named_algorithms,
    "fields": _fields,
    "shared ends": _shared_ends,
    "a hierarchy": _hierarchy,
    "landmarks": _landmarks,
}
