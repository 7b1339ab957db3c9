"""Rehearses every job on a graph, with each kind of cost that needs machine code of its own."""

from collections.abc import Callable, Collection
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
from wayout.search.strategies import BeamStrategy
from wayout.search.surveys import distances, level_sizes
from wayout.warmup.agents import rehearse_crowd
from wayout.warmup.rehearsal import Rehearsal
from wayout.warmup.saved import prepared_file
from wayout.warmup.trees import rehearse_trees

SIDE = 24
START, GOAL, OTHER_GOAL = 0, 1, 2

# A hierarchy keeps whole costs in 32 bits. A wide range of costs needs a heap in place of buckets.
COSTS = {
    "whole costs": (1, 2, 3),
    "fractional costs": (1.1, 2, 3),
    "a wide range of costs": (0.1, 0.1, 1e9),
}


def graph_rehearsals(
    kinds: Collection[str] = COSTS, jobs: Collection[str] | None = None
) -> list[Rehearsal]:
    """Each of the named `JOBS`, or all, on a graph with each of the named `COSTS`."""
    return [
        Rehearsal(f"a graph of {kind}: {job}", partial(_rehearse, kind, JOBS[job]))
        for kind, job in product(kinds, jobs or JOBS)
    ]


def _rehearse(kind: str, job: Callable[[Graph], object]) -> None:
    """A lattice, which is large enough that `prepare` runs out of room for shortcuts."""
    numbers = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
    tails = np.concatenate([numbers[:, :-1], numbers.T[:, :-1]]).ravel()
    heads = np.concatenate([numbers[:, 1:], numbers.T[:, 1:]]).ravel()
    costs, positions = np.resize(COSTS[kind], len(tails)), np.argwhere(numbers >= 0).astype(float)
    job(access.graph_from_arrays(range(numbers.size), tails, heads, costs, False, positions))


def _auto(graph: Graph) -> None:
    solve(graph, START, GOAL)


def _batches(graph: Graph) -> None:
    solve_many(graph, [(START, GOAL)])
    rehearse_trees(graph, START, GOAL)


def _fields(graph: Graph) -> None:
    distances(graph, START)


def _named_algorithms(graph: Graph) -> None:
    for algorithm in ("bfs", "dfs", "dijkstra", "astar"):
        solve(graph, START, GOAL, algorithm=algorithm)
    solve(graph, START, goals=[GOAL, OTHER_GOAL], partial=True)


def _other_algorithms(graph: Graph) -> None:
    solve(graph, START, GOAL, algorithm="bidirectional")
    for algorithm in ("bfs", "astar", "greedy", BeamStrategy(2)):
        solve(graph, starts=[START, OTHER_GOAL], goal=GOAL, algorithm=algorithm)


def _other_surveys(graph: Graph) -> None:
    distances(graph, START, max_expanded=len(graph.nodes))
    level_sizes(graph, START)


def _prepare(graph: Graph) -> None:
    graph.prepare()
    _auto(graph)
    solve_many(graph, [(START, GOAL)])
    cost_matrix(graph, range(4))


def _landmarks(graph: Graph) -> None:
    """A graph may use its landmarks in either of two ways."""
    landmarks = landmarks_of(access.arcs_of(graph))
    for is_bidirectional in (False, True):
        access.set_method(graph, LandmarkMethod(landmarks, is_bidirectional))
        _auto(graph)
        _batches(graph)
    _saved_index(graph)


def _saved_index(graph: Graph) -> None:
    read_graph(prepared_file(graph), {})


JOBS: dict[str, Callable[[Graph], None]] = {
    "auto": _auto,
    "batches": _batches,
    "fields": _fields,
    "named algorithms": _named_algorithms,
    "other algorithms, and several starts": _other_algorithms,
    "other surveys": _other_surveys,
    "a crowd": lambda graph: rehearse_crowd(graph, START, GOAL),
    "prepare": _prepare,
    "landmarks": _landmarks,
    "a saved index": _saved_index,
}
