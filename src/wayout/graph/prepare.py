"""`prepare`: builds a graph's contraction hierarchy, or its landmarks if it has no hierarchy."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from wayout import _jit as jit
from wayout.graph.hierarchy import HierarchyMethod, RankedHierarchy, build_hierarchy
from wayout.graph.landmarks import ALTHeuristic, Landmarks, landmarks_of
from wayout.graph.methods import BEST_FIRST_METHODS, Method, bidirectional_search
from wayout.graph.network import Network
from wayout.graph.workspace import Workspace
from wayout.search.algorithms import ASTAR
from wayout.search.budget import NO_LIMITS, Budget
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.paths import run_search
from wayout.search.kernels.progress import NOT_STARTED
from wayout.search.kernels.slices import SLICE
from wayout.search.preparation import report_progress

FEWEST_ARCS = 1 << 11  # From this many, the kernels have so much to do that none is interpreted.
TRIALS = 16
SEED = 0x5EED  # A graph that was made with a common seed could have the trial pairs as its edges.


class LandmarkMethod(Method):
    """A* with the landmarks' bound, or a bidirectional search that the bound prunes.

    In a random graph every node is a few arcs from every other, so the bound is weak, while two
    searches meet almost at once.
    """

    name = "landmarks"

    def __init__(self, index: Landmarks, is_bidirectional: bool) -> None:
        self.index, self._is_bidirectional = index, is_bidirectional

    def new_search(self, workspace: Workspace) -> Any:
        if self._is_bidirectional:
            to_goal = ALTHeuristic.towards([0], self.index, ZeroHeuristic())
            return bidirectional_search(workspace, to_goal)
        search = BEST_FIRST_METHODS[ASTAR].new_search(workspace)
        search.heuristic = ALTHeuristic.towards([0], self.index, search.heuristic)
        return search


def prepare(network: Network) -> Method:
    is_large = len(network.forward.heads) >= FEWEST_ARCS and not jit.thread_state.interpreting
    with jit.machine_code_only() if is_large else nullcontext():
        method = method_with(network, build_hierarchy(network) or landmarks_of(network.forward))
    report_progress(1)
    return method


def method_with(network: Network, index: RankedHierarchy | Landmarks) -> Method:
    """The method that answers from an index. Landmarks are used in the way that expands least."""
    if isinstance(index, RankedHierarchy):
        return HierarchyMethod(index)
    workspace = Workspace(network)
    pairs = np.random.default_rng(SEED).integers(network.node_count, size=(TRIALS, 2)).tolist()
    both_ways, one_way = LandmarkMethod(index, True), LandmarkMethod(index, False)
    if not network.may_reopen:  # Rounded distances make A* reopen nodes.
        return both_ways
    to_beat = _expansions(workspace, both_ways, pairs, NO_LIMITS)
    budget = Budget(max_expanded=to_beat)
    return one_way if _expansions(workspace, one_way, pairs, budget) < to_beat else both_ways


def _expansions(
    workspace: Workspace, method: Method, pairs: list[list[int]], budget: Budget
) -> int:
    search, total = method.new_search(workspace), 0
    for start, goal in pairs:
        search.progress.outcome = NOT_STARTED
        run_search(search, start, goal, workspace.path_buffer, budget, SLICE)
        total += search.progress.expanded
    return total
